"""Every version of gcc and clang that our code is tried with, installed in the user's cache."""

import shlex
import tempfile
from pathlib import Path

from tests.hosts import tools
from tests.support import needs

NEWEST = ("gcc-15", "clang-22")
# Debian's own builds of gcc, by their release. That of 14 is Raspberry Pi OS's too.
_DEBIAN_GCC = {"gcc-11": "bookworm", "gcc-12": "bookworm", "gcc-13": "trixie", "gcc-14": "trixie"}
_CONDA_GCC = {"gcc-15": "15.2.0"}
_CONDA_CLANG = {
    f"clang-{version.partition('.')[0]}": version
    for version in (
        *("14.0.6", "15.0.7", "16.0.6", "17.0.6", "18.1.8"),
        *("19.1.7", "20.1.8", "21.1.8", "22.1.5"),
    )
}
ALL = (*_DEBIAN_GCC, *_CONDA_GCC, *_CONDA_CLANG)

_CROSS = "aarch64-linux-gnu"
# Another release's compiler runs on that release's C library, with this machine's binutils.
_LAUNCHER = f"""\
#!/bin/sh
here=$(dirname "$0")
libraries=$here/lib/x86_64-linux-gnu:$here/usr/lib/x86_64-linux-gnu
loader=$(find "$here/lib/x86_64-linux-gnu" "$here/usr/lib/x86_64-linux-gnu" \\
    -maxdepth 1 -name ld-linux-x86-64.so.2 2>/dev/null)
exec "$loader" --library-path "$libraries" "$here/usr/bin/{_CROSS}-$(basename "$0")" \\
    -wrapper "$loader,--library-path,$libraries" -fno-use-linker-plugin \\
    -B/usr/{_CROSS}/bin/ -B/usr/{_CROSS}/lib/ -idirafter /usr/{_CROSS}/include "$@"
"""


def command(name):
    """The argument of --cc."""
    needs.linux()
    if name in _CONDA_CLANG:
        program = tools.from_conda_forge(name, _CONDA_CLANG[name])
    elif name in _CONDA_GCC:
        program = tools.from_conda_forge("gcc_impl_linux-aarch64", _CONDA_GCC[name])
        program = program.with_name("aarch64-conda-linux-gnu-gcc")
    else:
        program = _debian_gcc(name, _DEBIAN_GCC[name])
    return shlex.quote(str(program))


def _debian_gcc(name, release):
    version = name.removeprefix("gcc-")
    needs.x86_64()
    packages = [f"cpp-{version}-{_CROSS}", f"libgcc-{version}-dev-arm64-cross"]
    packages += ["libc6", "libgmp10", "libisl23", "libmpc3", "libmpfr6"]
    launcher = tools.from_debian(release, f"{name}-{_CROSS}", name, *packages)
    with tempfile.NamedTemporaryFile("w", dir=launcher.parent, delete=False) as draft:
        draft.write(_LAUNCHER)  # another test may be running the old one
    Path(draft.name).chmod(0o755)
    Path(draft.name).replace(launcher)
    return launcher
