"""Which file of kernels an implementation has, and the symmetric code, which has nothing else."""

from dataclasses import replace
from pathlib import Path

from mupq import paths
from mupq.discover.model import Catalog, Implementation, Scheme, Security
from mupq.discover.roots import resolved
from mupq.discover.standards import STANDARDS
from mupq.errors import UsageError
from mupq.kinds import KERNELS
from mupq.yamlfile import Value

SYMMETRIC = "symmetric"  # chosen like a scheme, but by this very name alone: no group holds it
ONLY_KERNELS = "has only kernels, for bench --kernels and test --ct --kernels"


def shipped(name: str) -> Path:
    return paths.harness_dir() / "probes" / f"{name}.c"


def named_by(manifest: Value, root: Path) -> Path | None:
    """Return the file that an IMPL.yml's `kernels` names: beside it, or else in its root."""
    if not (value := manifest["kernels"]):
        return None
    places = [resolved(each, value.text()) for each in (manifest.path.parent, root)]
    if not (file := next(filter(Path.is_file, places), None)):
        raise value.error(f"names {value.text()}, but {places[0]} is not a file")
    if file.suffix != ".c":
        raise value.error(f"must name a C file, and {file} is none")
    return file


def of_standard(scheme: Scheme, implementation: str) -> Path | None:
    """Return our file for PQClean's clean. Its other implementations have other internals."""
    standard = STANDARDS.get(scheme.name)
    return (
        shipped(standard.kernels)
        if standard and standard.kernels and scheme.digests and implementation == "clean"
        else None
    )


def with_kernels(implementation: Implementation, file: Path) -> Implementation:
    """Give it this file of kernels, which is then no source of its own or of its bases."""
    files = tuple(each for each in implementation.files if each != file)
    base = implementation.base and with_kernels(implementation.base, file)
    return replace(implementation, kernels=file, files=files, base=base)


def require_api(scheme: Scheme) -> None:
    """Refuse the symmetric code where a real scheme is needed."""
    if scheme.kind == KERNELS:
        raise UsageError(f"{scheme.name} {ONLY_KERNELS}")


def symmetric() -> Catalog:
    """Return common/ as a scheme, whose implementations are its portable and its tuned code."""
    file = shipped(SYMMETRIC)
    scheme = Scheme(SYMMETRIC, KERNELS, file.parent, {}, {}, None, "", Security("ok"), ())
    return Catalog(
        tuple(
            Implementation(
                scheme, name, file.parent, (), (), name == "portable", (), frozenset(), kernels=file
            )
            for name in ("portable", "tuned")
        )
    )
