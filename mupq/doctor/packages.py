"""The command that installs a tool on this system."""

import shutil

# By Debian's names; a system's own name is listed where it differs.
_MANAGERS = {
    "apt-get": ("sudo apt-get install", {}),
    "dnf": (
        "sudo dnf install",
        {
            "build-essential": "gcc",
            "libc6-dev": "glibc-static",
            "openssh-client": "openssh-clients",
        },
    ),
    "pacman": (
        "sudo pacman -S",
        {
            "build-essential": "gcc",
            "cargo": "rust",
            "gcc-aarch64-linux-gnu": "aarch64-linux-gnu-gcc",
            "libc6-dev": "glibc",
            "libc6-dev-arm64-cross": "aarch64-linux-gnu-glibc",
            "openssh-client": "openssh",
        },
    ),
}
# Fedora's cross compiler comes without a C library.
_ONLY_DEBIAN = {"dnf": "libc6-dev-arm64-cross"}


def install_command(system: str, *packages: str) -> str:
    if system == "Darwin":
        return "xcode-select --install"  # has all that a Mac needs
    manager = next(filter(shutil.which, _MANAGERS), None)
    if manager is None or _ONLY_DEBIAN.get(manager) in packages:
        return f"sudo apt-get install {' '.join(packages)}  # on Debian or Ubuntu"
    command, names = _MANAGERS[manager]
    return " ".join([command, *(names.get(package, package) for package in packages)])
