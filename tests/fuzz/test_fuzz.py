"""Short seeded runs of the fuzzers, which find what is planted for them."""

import re
import shlex
import subprocess

import pytest

from scripts import fuzz, system_packages
from tests.harness.faults import COMPARISON, changed, in_sign
from tests.support import needs
from tests.support.boards import sanitized_for
from tests.support.toys import write_scheme

pytestmark = [pytest.mark.system, needs.on_linux]  # Apple's clang has no libFuzzer


@pytest.fixture(autouse=True)
def _libfuzzer():
    needs.tool("clang")
    if system_packages.missing_for_clang():
        needs.lack("a tool", "clang's libFuzzer is not installed")
    sanitized_for("native", cc="clang")


FAULTS = {
    "verify": (
        changed(COMPARISON, COMPARISON.replace("CRYPTO_BYTES", "31")),
        "a changed signed message was accepted",
    ),
    "sign": (
        in_sign("if (mlen % 64 == 37) sm[0] ^= m[mlen];"),
        r"AddressSanitizer: heap-buffer-overflow .*sign\.c:\d+",
    ),
}


@pytest.mark.claim("fuzzing", of="snova-25-8-16-3-ssk/ref", uses="tests/fuzz/*.[ch]")
def test_snova_survives_a_short_run(capfd):
    status = fuzz.main(["snova-25-8-16-3-ssk", "--impl", "ref", "--runs", "40"])
    assert re.findall(r"passed .* (\w+): 40 inputs", capfd.readouterr().out) == ["verify", "sign"]
    assert status == 0


@pytest.mark.parametrize("target", FAULTS)
def test_a_planted_fault_is_found_and_can_be_repeated(target, toy_tree, capfd):
    files, message = FAULTS[target]
    write_scheme(toy_tree, "toy", {"ref": {}, "faulty": files})
    status = fuzz.main(["--schemes-from", str(toy_tree), "--target", target, "--runs", "20000"])
    stdout = capfd.readouterr().out
    assert f"passed  toy/ref {target}: 20000 inputs" in stdout
    assert re.search(f"FAILED  toy/faulty {target}: {message}", stdout), stdout
    assert status == 1

    command = shlex.split(re.search("to repeat it: (.+)", stdout)[1])
    again = subprocess.run(command, capture_output=True, text=True, check=False)
    assert again.returncode != 0 and re.search("FAULT|heap-buffer-overflow", again.stderr)
