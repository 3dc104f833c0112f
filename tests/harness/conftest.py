import pytest

from mupq.boards import Target, choose_target, find_board
from mupq.build import PLAIN, build, configure
from mupq.connect import connect
from mupq.discover import find
from mupq.run import Harness
from tests.support import needs
from tests.support.toys import write_scheme


@pytest.fixture
def emulated():
    needs.qemu()
    return Target(find_board("armv8-a+crypto"), emulated=True)


@pytest.fixture(params=["native", "qemu"])
def target(request):
    if request.param == "qemu":
        return request.getfixturevalue("emulated")
    return choose_target("native")


@pytest.fixture
def harnesses(toy_tree):
    """Builds variants of the toy, and returns the harness of each in the order given."""

    def make(target, *variants, linked_as=PLAIN):
        write_scheme(toy_tree, "toy", {f"v{i:02}": files for i, files in enumerate(variants)})
        chosen = find([toy_tree], ["toy"]).implementations
        outcomes = build(configure(target), chosen, [linked_as])
        assert [built.error for built in outcomes] == [""] * len(variants)
        connection = connect(target)
        return [Harness(connection, built.programs[linked_as]) for built in outcomes]

    return make
