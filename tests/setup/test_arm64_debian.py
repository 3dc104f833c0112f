"""A fresh clone measures SNOVA on an arm64 Debian 13, whose gcc 14 is Raspberry Pi OS's."""

import os
import re

import pytest

from scripts import fresh_debian
from tests.hosts import tools
from tests.support import needs

SCHEME = "snova-24-5-16-4-ssk"


@pytest.mark.exhaustive
def test_make_bench_sets_up_and_measures(capfd):
    """The unit is whatever the root can count."""
    needs.debian()
    if os.geteuid() != 0:
        needs.lack("user namespaces", "only root may map all users into one")
    assert fresh_debian.skip_reason() == ""
    root = tools.arm64_root("trixie")
    capfd.readouterr()

    command = f'make bench ARGS="{SCHEME} --impl aarch64 -i 1 --nohashing"'
    statuses = fresh_debian.try_commands(root, [command])
    tables, said = capfd.readouterr()
    assert statuses == {command: 0}, said
    assert re.search(rf"^\| {SCHEME} .*\| aarch64 +\| +[\d,]+ \|", tables, re.MULTILINE), tables
    assert re.search(r"Compiler: gcc 14\.", tables)
    assert re.search("Unit: (cycles|instructions|nanoseconds|emulated cycles)", tables)
