"""Finds the system's tools that are missing, and installs them where there is apt."""

from __future__ import annotations

import fcntl
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from mupq import debian, paths
from mupq.errors import MupqError

FORBIDDING_VARIABLE = "PQV8_NO_SUDO"
_CROSS_GCC = "aarch64-linux-gnu-gcc"
# Debian's packages, and files that the tests need of each.
TEX_PACKAGES = {
    "texlive-latex-recommended": (),
    "texlive-publishers": ("IEEEtran.cls", "llncs.cls"),
    "texlive-fonts-recommended": ("ptmr7t.tfm",),  # IEEEtran is set in Times
}
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def say(message: str) -> None:
    print(f"set-up: {message}", file=sys.stderr, flush=True)


def missing_for_venv() -> list[str]:
    """Debian ships Python without the part that puts pip into a new environment."""
    if find_spec("ensurepip"):
        return []
    return [f"python{sys.version_info.major}.{sys.version_info.minor}-venv"]


def missing_tools(*, for_tests: bool) -> list[str]:
    """Return the Debian packages of the tools that are not on the PATH."""
    is_arm = platform.machine() in ("aarch64", "arm64")
    is_linux = sys.platform == "linux"
    # Even a cross build needs the host's compiler, for QEMU's counting plugin.
    present = {"gcc": _has("gcc" if for_tests else "cc")}
    if is_linux:
        present["libc6-dev"] = _has_c_library("cc")
    if is_linux and not is_arm:
        present["gcc-aarch64-linux-gnu"] = _has(_CROSS_GCC)
        present["libc6-dev-arm64-cross"] = _has_c_library(_CROSS_GCC)
    if is_linux and (for_tests or not is_arm):
        present["qemu-user"] = _has("qemu-aarch64")
    if for_tests:
        present["clang"] = _has("clang")
    # It fetches the pinned crates. Of those, git can stand in for PQClean alone.
    present["cargo"] = _has("cargo")
    if for_tests and is_linux:
        present["g++"] = _has("g++")
    if for_tests and is_linux and not is_arm:
        present["g++-aarch64-linux-gnu"] = _has("aarch64-linux-gnu-g++")
    present["git"] = _has("git")
    if for_tests and is_linux:
        # clang's link-time optimisation needs its own linker and archiver.
        present["lld"] = _has("ld.lld")
        present["llvm"] = _has("llvm-ar")
        present["valgrind"] = _has("valgrind")
        present["cmake"] = _has("cmake")
    return [package for package, found in present.items() if not found]


def missing_for_clang() -> list[str]:
    """Return the package of clang's sanitizers and fuzzer, which older systems bundle with it."""
    if sys.platform != "linux" or not _has("clang"):
        return []
    command = ["clang", "-print-resource-dir"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    found = Path(answer.stdout.strip(), "lib").glob("*/libclang_rt.fuzzer*.a")
    return [] if any(found) else ["libclang-rt-dev"]


def names_an_avr(arguments: Sequence[str]) -> bool:
    """Tell whether a command's words, or the YAML files among them, name an AVR."""
    words = [word for each in arguments for word in re.split("[=,]", each)]
    for word in words:  # which grows meanwhile, by what a file of boards names
        if re.fullmatch(r"(-p)?atmega\w+", word, re.IGNORECASE):
            return True
        if word.lower().endswith((".yml", ".yaml")) and os.path.isfile(word):  # noqa: PTH113
            text = Path(word).read_text(errors="replace")
            if re.search(r"(?i)(architecture\W+avr|platform\W+atmega\w+)\b", text):
                return True
            named = {str(Path(word).parent / each) for each in re.findall(r"[\w./+-]+", text)}
            words += {os.path.normpath(each) for each in named}.difference(words)
    return False


def missing_for_avr() -> list[str]:
    """Return the packages of the AVR's compiler and simulator that are not there."""
    present = {
        "gcc-avr": _has("avr-gcc"),
        "avr-libc": _has_header("avr-gcc", "avr/io.h"),
        "simavr": _has("simavr"),
        "libsimavr-dev": _has_header("cc", "simavr/sim_avr.h"),
    }
    return [package for package, found in present.items() if not found]


def browser() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


def has_latex(*files: str) -> bool:
    """Tell whether there is pdfLaTeX with booktabs, and with these files."""
    if not (_has("pdflatex") and _has("kpsewhich")):
        return False
    search = subprocess.run(["kpsewhich", "booktabs.sty", *files], capture_output=True, check=False)
    return search.returncode == 0


def install_for_documents() -> bool:
    """TeX and a browser, for the tests of reports. Not every system has the smaller browser."""
    tex = install([package for package, files in TEX_PACKAGES.items() if not has_latex(*files)])
    return (bool(browser()) or any(install([name]) for name in _BROWSERS[:2])) and tex


def unpack_arm64_valgrind() -> bool:
    """Put Valgrind for arm64 into the cache, where QEMU needs it. True if nothing is lacking."""
    directory = paths.arm64_valgrind_dir()
    if sys.platform != "linux" or platform.machine() == "aarch64" or any(directory.glob("*")):
        return True
    if _is_forbidden():
        say(f"Valgrind for arm64 not unpacked: {FORBIDDING_VARIABLE} forbids it")
        return False
    say(f"unpacking Valgrind for arm64 into {directory} ({FORBIDDING_VARIABLE}=1 forbids this)")
    try:
        with debian.archive("arm64") as archive:
            archive.unpack(["valgrind"], directory)
    except (MupqError, OSError) as error:
        say(f"Valgrind for arm64 not unpacked: {error}")
        return False
    return True


def install(packages: list[str]) -> bool:
    """Install the packages, or say why not and how to do it by hand. True if they are there."""
    if not packages:
        return True
    names = " ".join(packages)
    if not _has("apt-get"):
        say(f"missing, by their names in Debian: {names}. Install this system's equivalents.")
        return False
    skip_reason = _skip_reason() or _run_apt(packages)
    if skip_reason:
        say(
            f"{names} not installed: {skip_reason}. To do it yourself: sudo apt-get install {names}"
        )
    return not skip_reason


def _is_forbidden() -> bool:
    return os.environ.get(FORBIDDING_VARIABLE, "") not in ("", "0")


def may_install() -> bool:
    """Tell whether there is apt, and the right to use it."""
    return _has("apt-get") and not _skip_reason()


def _skip_reason() -> str | None:
    if _is_forbidden():
        return f"{FORBIDDING_VARIABLE} forbids it"
    if os.geteuid() != 0 and not _has("sudo"):
        return "that takes root, and there is no sudo"
    return None


def _run_apt(packages: list[str]) -> str | None:
    say(f"installing {' '.join(packages)} ({FORBIDDING_VARIABLE}=1 forbids this)")
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    apt += ["-o", "DPkg::Lock::Timeout=300"]  # a new machine is often busy upgrading itself
    with Path(__file__).open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests that run at once take turns
        # One unreachable source fails the update, and need not stop the installation.
        _run([*apt, "update"])
        status = _run([*apt, "install", "-y", "--no-install-recommends", *packages])
    return f"apt-get ended with status {status}" if status else None


def _run(command: list[str]) -> int:
    say(shlex.join(command))
    # Standard output is kept for the tables of `make bench`.
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode


def _has(program: str) -> bool:
    return shutil.which(program) is not None


def _has_header(compiler: str, header: str) -> bool:
    command = [compiler, "-include", header, "-E", "-x", "c", os.devnull]
    return _has(compiler) and not subprocess.run(command, capture_output=True).returncode


def _has_c_library(compiler: str) -> bool:
    if not _has(compiler):
        return False
    command = [compiler, "-print-file-name=crt1.o"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    return Path(answer.stdout.strip()).is_absolute()
