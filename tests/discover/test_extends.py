import pytest

from mupq.discover import Requirement, find
from tests.support.toys import write_scheme


def add(directory, manifest, *files):
    directory.mkdir(parents=True)
    (directory / "IMPL.yml").write_text(manifest)
    for name in files:
        (directory / name).touch()
    return directory


def test_a_variant_in_another_tree_takes_the_rest_from_its_bases(toy_tree):
    ref = {
        "name": "ref",
        "claims": ["detached-api", "constant-time"],
        "supported_platforms": [{"architecture": "arm_8", "required_flags": ["aes"]}],
    }
    toy = write_scheme(toy_tree / "a", "toy", {"ref": {}, "b": {}}, {"implementations": [ref]})
    (toy / "ref/IMPL.yml").write_text("symmetric: portable\ndefines: A")
    add(toy / "z", "extends: ref", "sign.c")
    platforms = "supported_platforms: [{architecture: arm_8, required_flags: sha3}]"
    add(toy_tree / "b/toy/y", f"\ufeffextends: z\r\ndefines: B=1\r\n{platforms}", "new.S")

    catalog = find([toy_tree / "b", toy_tree / "a"])
    assert [each.name for each in catalog.implementations] == ["ref", "z", "y", "b"]
    y = catalog.implementations[2]
    owners = {file.name: (file.parent.name, y.layer(file)) for file in y.files}
    assert owners == {"new.S": ("y", 2), "sign.c": ("z", 1), "api.h": ("ref", 0)}
    assert (y.portable_symmetric, y.defines, y.claims) == (True, ("A", "B=1"), {"detached-api"})
    assert y.requirements == (Requirement("aarch64", (), frozenset({"aes", "sha3"})),)


def test_a_variant_of_a_bundled_scheme_gets_its_own_namespace(toy_tree):
    directory = add(toy_tree / "snova-25-8-16-3-ssk/ref-2", "extends: ref")
    [variant] = find([directory], implementations=["ref-2"]).implementations
    [api] = [variant.read(file).decode() for file in variant.files if file.name == "api.h"]
    assert "int pqv8_snova_25_8_16_3_ssk_ref_2_crypto_sign(" in api
    assert "_ref_crypto" not in api.lower()


@pytest.mark.parametrize(
    ("manifests", "complaint"),
    [
        ({"a": "extends: reff"}, "but toy has no such implementation. Did you mean ref?"),
        ({"a": "extends: a"}, "goes in a circle: a -> a"),
        ({"a": "extends: b", "b": "extends: a"}, "goes in a circle: a -> b -> a"),
        ({"a": "extends: b", "b": "extends: c"}, "names b, which cannot be used"),
        ({"a": "extends: [ref, b]"}, "must be a single value"),
        ({"a": "extend: ref"}, "Did you mean extends?"),
        ({"a": "extends: ref\nexclude: x.c"}, "names x.c, which is not one of its files"),
        ({"a": "extends: ref\ndefines: -DX"}, "must be NAME or NAME=VALUE"),
        ({"ref": "extends: ref"}, "the name is taken by"),
    ],
)
def test_a_wrong_variant_fails_alone_and_names_its_file(toy_tree, manifests, complaint):
    write_scheme(toy_tree / "one", "toy")
    places = [add(toy_tree / "two/toy" / name, text) for name, text in manifests.items()]
    catalog = find([toy_tree / "one", toy_tree / "two"])
    assert [each.label for each in catalog.implementations] == ["toy/ref"]
    assert len(catalog.failures) == len(manifests)
    assert catalog.failures[0].message.startswith(str(places[0]))
    assert complaint in catalog.failures[0].message


def test_a_variant_of_no_scheme_fails(toy_tree):
    place = add(toy_tree / "kyber786/mine", "extends: clean")
    [failure] = find([toy_tree]).failures
    assert failure.message.startswith(str(place / "IMPL.yml"))
    assert "Did you mean kyber768" in failure.message
