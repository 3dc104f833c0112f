"""Follows a command that a page shows, among the files that the pages name.

To fit the time, each command's own choice of schemes is resolved and then cut to one scheme, bench
takes one sample, and test has a small budget. A command for another machine is followed as far as
the connection, where tests/remote takes over.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from mupq import paths, store
from mupq.cli import options
from mupq.connect import labgrid, ssh, uart
from mupq.errors import MupqError
from tests.ciphers.toys import AEAD, AEAD_API, write_cipher
from tests.docs.pages import ROOT, block
from tests.support import needs
from tests.support.boards import configuration_for
from tests.support.toys import write_scheme

QUICK_SCHEMES = ("snova-24-5-16-4-esk", "snova-r3-i-s-aes", "ml-kem-768", "ml-dsa-44")
REACHED = "the test ends at the connection to"
RUN_FILES = (
    *("before.json", "after.json", "main.json", "branch.json", "rpi4.json", "m1.json", "RUN.json"),
    *("old/1.json", "new/2.json", "results/runs/1.json"),
    *("results/benchmarks.json", "results/boards/rpi4.json"),
)
# Each of these takes a build of its own, or many known answers.
SLOW_OPTIONS = {"-p", "-l", "--cc", "--records", "--sanitize", "--ct", "--plots", "--inlined"}
# Their commands build several of PQClean's implementations, or run Rainbow.
SLOW_PAGES = ("kernels.md", "standards.md")
HASTE = {"bench": ("-i", 1), "test": ("--budget", 0.02)}


def is_remote(command):
    return bool({"--ssh", "--uart", "--labgrid", "--boards"} & set(command.words))


def case_of(command):
    slow = SLOW_OPTIONS & set(command.words) and not is_remote(command)
    slow = slow or command.page in SLOW_PAGES
    marks = [pytest.mark.system, *([pytest.mark.exhaustive] if slow else [])]
    return pytest.param(command, marks=marks, id=str(command))


@cache
def stored_run():
    """A part of the published run, with a row for the reader's variant."""
    run = store.load(ROOT / "results/benchmarks.json")
    results = [each for each in run.results if each.scheme in QUICK_SCHEMES]
    tuned = [each for each in results if each.implementation == "aarch64"]
    return replace(run, results=(*results, *(replace(r, implementation="mine") for r in tuned)))


def furnish(tmp_path, monkeypatch):
    """Enter the reader's directory, which stands for the home directory too."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(paths, "runs_dir", lambda: tmp_path / "results/runs")
    for file in map(Path, RUN_FILES):
        file.parent.mkdir(parents=True, exist_ok=True)
        store.save(stored_run(), file)
    Path("lab.yml").write_text(block("docs/remote.md", "yaml", "boards:"))
    Path("probes.c").write_text(block("docs/constant-time.md", "c", "PQV8_PROBES"))
    Path("key.hex").write_text("5a" * 16)
    variant = tmp_path / "variants/snova-r3-i-s/mine"
    variant.mkdir(parents=True)
    (variant / "IMPL.yml").write_text("extends: aarch64\n")
    for name in ("mayo1", "ov-Ip"):
        write_scheme(tmp_path / "pqm4/crypto_sign", name)
    submission = write_scheme(tmp_path / "hawk", "Reference_Implementation", {"hawk512": {}})
    (submission / "META.yml").unlink()
    write_cipher(tmp_path / "ascon/crypto_aead/toy", AEAD_API, ref=AEAD)
    for checkout in ("hawk", "kyber"):
        (write_scheme(tmp_path / "src", checkout) / "META.yml").unlink()


def one_scheme(monkeypatch):
    find = options.find

    def find_one(*arguments):
        catalog = find(*arguments)
        names = [each.scheme.name for each in catalog.implementations]
        name = next((each for each in QUICK_SCHEMES if each in names), names[0])
        kept = tuple(each for each in catalog.implementations if each.scheme.name == name)
        return replace(catalog, implementations=kept)

    monkeypatch.setattr(options, "find", find_one)


def no_other_machine(monkeypatch):
    def stop(address, *_):
        raise MupqError(f"{REACHED} {address}")

    monkeypatch.setattr(ssh, "SshTransport", stop)
    monkeypatch.setattr(labgrid, "Lab", stop)
    monkeypatch.setattr(uart, "SerialTransport", stop)


def as_a_shell_would(words, home):
    for word in words:
        if word.startswith("~/"):
            yield home / word[2:]
        elif "*" in word and "/" in word:
            yield from Path().glob(word)
        else:
            yield word


def follow(cli, command, desk, monkeypatch):
    """Run the command in a furnished directory, require that it works, and return its outcome."""
    one_scheme(monkeypatch)
    no_other_machine(monkeypatch)
    configuration_for("armv8-a+crypto")
    verb = command.words[0]
    if verb == "profile" or "--ct" in command.words:
        needs.qemu_plugins()
    outcome = cli(*as_a_shell_would(command.words, desk), *HASTE.get(verb, ()))
    if is_remote(command):
        assert outcome.status == 1 and REACHED in outcome.stdout + outcome.stderr
    elif "--counter" in command.words and outcome.status:  # "or an error", as the page says
        lacks_the_core = "--cpu" in outcome.stderr  # an Arm machine with fewer cores
        assert outcome.status == 1 and ("perf_event" in outcome.stderr or lacks_the_core)
    else:
        assert outcome.status == 0, outcome.stdout + outcome.stderr
    return outcome
