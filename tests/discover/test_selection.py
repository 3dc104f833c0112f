import pytest

from mupq.discover import discover
from mupq.discover.trees import narrow, schemes_chosen
from mupq.errors import UsageError
from tests.support.toys import write_scheme


def select(catalog, names=(), excluded=(), implementations=()):
    return narrow(catalog, schemes_chosen(catalog, {}, names, excluded), implementations)


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    tree = tmp_path_factory.mktemp("schemes")
    write_scheme(tree, "toy-10", {"ref": {}, "fast": {}}, {"groups": ["toys", "big"]})
    write_scheme(tree, "toy-9", {"ref": {}}, {"groups": ["toys"]})
    write_scheme(tree, "wrong", meta={"length-signature": "long"})
    return discover([tree])


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        ((["toy-9"],), ["toy-9/ref"]),
        ((["toy-*"],), ["toy-9/ref", "toy-10/ref", "toy-10/fast"]),
        ((["big", "toy-10"],), ["toy-10/ref", "toy-10/fast"]),
        ((["toys"], ["big"]), ["toy-9/ref"]),
        ((["toys"], [], ["f*"]), ["toy-10/fast"]),
        (([], ["snova*", "wrong"], ["fast"]), ["toy-10/fast"]),
    ],
)
def test_selects_by_name_glob_and_group(catalog, argv, expected):
    chosen = select(catalog, *argv)
    assert [each.label for each in chosen.implementations] == expected
    assert chosen.failures == ()


def test_a_wrong_scheme_is_reported_when_it_is_chosen(catalog):
    for argv in ((["wrong"],), (["wrong"], [], ["ref"]), (["all"],)):
        assert "wrong" in [failure.scheme for failure in select(catalog, *argv).failures]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ((["toy-9", "tyo-10"],), "matches 'tyo-10'. Did you mean toy-10"),
        ((["TOY_9"],), "Did you mean toy-9"),
        ((["zzz*"],), "matches 'zzz*'. See"),
        ((["toys"], ["bgi"]), "Did you mean big"),
        ((["toys"], ["toy-*"]), "--exclude leaves no scheme"),
        ((["toys"], [], ["fats"]), "Did you mean fast?"),
        ((["toy-9"], [], ["fast"]), "The chosen schemes have: ref."),
    ],
)
def test_a_name_that_matches_nothing_is_wrong_usage(catalog, argv, message):
    with pytest.raises(UsageError) as caught:
        select(catalog, *argv)
    assert message in str(caught.value)
