"""rerun on another machine."""

import pytest

from mupq import store
from tests.remote import machines
from tests.support import needs
from tests.support.toys import write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]


@pytest.mark.exhaustive
@pytest.mark.parametrize("more", [(), ("--build-there",)], ids=["built here", "built there"])
def test_over_ssh(cli, bench, toy_tree, runs, stack, tmp_path, lock, board_tmp, more):
    write_scheme(toy_tree, "toy")
    environment = {"PQV8_LOCK": lock, "TMPDIR": board_tmp}
    config = stack.enter_context(machines.sshd(tmp_path / "sshd", environment))
    link = ("--ssh", "localhost", "--ssh-config", config)
    assert bench(*link, *more, "-i", 2, "-o", "debug", "--nohashing").status == 0

    outcome = cli("rerun", runs, *link, "--schemes-from", toy_tree, "--results", tmp_path / "new")
    assert outcome.status == 0 and "| exact figures match |" in outcome.stdout
    then, now = (store.load(store.newest(each)) for each in (runs, tmp_path / "new"))
    assert store.run_conditions(now) == store.run_conditions(then)
    assert now.built_there == bool(more)
