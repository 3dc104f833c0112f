"""The release's names of schemes, and the META.yml of its manual."""

import csv

import pytest

from mupq.discover import find
from mupq.discover.model import Requirement, Secrecy, Security
from tests.release.frozen import EXAMPLES, OUTPUTS
from tests.support.toys import write_scheme

SCHEMES = list(csv.DictReader((OUTPUTS / "schemes.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("family", ["snova", pytest.param("pqclean", marks=pytest.mark.system)])
def test_a_scheme_keeps_its_groups_its_implementations_and_its_known_answer(family):
    """Other tests hold the code to that answer, so keys and signatures keep their bytes."""
    released = [row for row in SCHEMES if family in row["groups"].split(",")]
    names = {name for row in released for name in row["implementations"].split(",")}
    found = {each.label: each.scheme for each in find([], [family], [], names).implementations}
    assert released
    for row in released:
        for name in row["implementations"].split(","):
            scheme = found[f"{row['scheme']}/{name}"]
            assert set(row["groups"].split(",")) <= set(scheme.groups)
            assert scheme.digests["nistkat-sha256"].startswith(row["nistkat-sha256"])


@pytest.mark.parametrize("name", ["ov-Ip", "mayo-1", "falcon-padded-512"])
def test_a_users_scheme_keeps_a_name_that_is_bundled_now(toy_tree, name):
    directory = write_scheme(toy_tree, name)
    catalog = find([toy_tree], [name])
    assert [each.directory for each in catalog.implementations] == [directory / "ref"]
    assert catalog.failures == ()


def test_the_meta_yml_of_the_manual_is_read_whole(toy_tree):
    directory = write_scheme(toy_tree, "my-scheme", {"ref": {}, "aarch64": {}})
    parts = ((EXAMPLES / name).read_text() for name in ("META.yml", "constant-time-check.yml"))
    (directory / "META.yml").write_text("".join(parts))
    catalog = find([directory], ["mine"])
    assert (catalog.failures, catalog.warnings) == ((), ())
    ref, tuned = catalog.implementations
    scheme = ref.scheme
    assert (scheme.kind.name, scheme.level) == ("sign", 1)
    assert scheme.lengths == {"public-key": 1016, "secret-key": 48, "signature": 248}
    assert scheme.specification == "My scheme, version 1.1"
    assert scheme.security == Security("weak-keys", "One key in 500 allows forgery.", "A paper")
    assert scheme.secrecy == Secrecy(16, 16, "xof_vinegar", (10, 16))
    assert (ref.name, ref.claims, ref.requirements) == ("ref", set(), ())
    assert (tuned.name, tuned.claims) == ("aarch64", {"detached-api", "unaligned-buffers"})
    features = frozenset({"asimd", "aes"})
    assert tuned.requirements == (Requirement("aarch64", ("Linux", "Darwin"), features),)
