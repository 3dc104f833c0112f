"""bench --kernels on another machine."""

import pytest

from mupq import store
from tests.kernels.test_timing import FILES, OWN, PROBES, TWICE, write_variant
from tests.remote import machines
from tests.support import needs
from tests.support.toys import write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]


@pytest.fixture
def expect_comparison(bench, toy_tree, runs, tmp_path):
    scheme = write_scheme(toy_tree, "toy", {"ref": FILES | OWN})
    write_variant(scheme, "right", TWICE % "x[i] + x[i]")
    write_variant(scheme, "wrong", TWICE % "x[i]")
    (tmp_path / "my probes.c").write_text(PROBES)

    def run(*link):
        file = tmp_path / "my probes.c"
        outcome = bench("--kernels", file, "--impl", "right,wrong", "-i", 2, *link)
        [stored] = map(store.load, runs.iterdir())
        assert [each.kernel_checks for each in stored.results] == [{"doubling": "ref"}]
        assert outcome.status == 1 and "kernel doubling differs" in stored.failures[0].message

    return run


def test_over_a_console(expect_comparison, console):
    expect_comparison("-u", console().port)


@pytest.mark.exhaustive
def test_built_on_the_board(expect_comparison, stack, tmp_path, lock, board_tmp):
    environment = {"PQV8_LOCK": lock, "TMPDIR": board_tmp}
    config = stack.enter_context(machines.sshd(tmp_path / "sshd", environment))
    expect_comparison("--ssh", "localhost", "--ssh-config", config, "--build-there", "-o", "debug")
