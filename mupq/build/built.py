"""What the build of one implementation gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mupq import pins
from mupq.build.libraries import NOTHING, Linked
from mupq.build.plan import Program
from mupq.discover import Implementation
from mupq.store import Compiler, Failure


@dataclass(frozen=True)
class Built:
    """One implementation's programs, or the compiler's error.

    Another project's symmetric code has no hooks, so with it there is no HASHING program.
    """

    implementation: Implementation
    symmetric: str  # what it links: "tuned", "portable", or a Library's name, perhaps "edited"
    error: str = ""
    programs: Mapping[Program, Path] = field(default_factory=dict)
    warnings: str = ""
    objects: tuple[Path, ...] = ()  # the scheme's own, without common/ and the harness
    replaced: Mapping[Path, tuple[str, ...]] = field(default_factory=dict)  # symbols, by base file
    own_symmetric: tuple[str, ...] = ()  # names of its sources that are Keccak, SHA-2, AES, ...
    # Of its manifests and all that the compiler and the assembler read, wherever that lies.
    digest: str = ""
    edited: tuple[Path, ...] = ()  # what it takes from a pinned tree that is no longer as fetched
    adapter: Path | None = None  # its object
    compiler: Compiler | None = None  # of its own files, if that differs from the run's
    linked: Linked = NOTHING
    bypassed: tuple[Path, ...] = ()  # headers that it replaces, and that were read nonetheless

    @property
    def program(self) -> Path:
        """The first that was asked for."""
        return next(iter(self.programs.values()))

    @property
    def warning(self) -> str:
        """What the user may not expect of the code that it holds, if anything."""
        return " ".join(filter(None, (self._edits, self._spares, self._unchecked, self._bypass)))

    @property
    def _bypass(self) -> str:
        names = ", ".join(map(str, self.bypassed))
        return names and (
            f"{self.implementation.label} replaces {names}, but a file that is included by a path "
            "still reads the base's."
        )

    @property
    def _unchecked(self) -> str:
        names, label = ", ".join(self.linked.names), self.implementation.label
        text = f"The sanitizers do not check the code that {label} takes from {names}."
        return text if self.linked.escapes_sanitizers else ""

    @property
    def _spares(self) -> str:
        names = ", ".join(file.name for file in self.implementation.spare_cpp)
        return names and (
            f"{self.implementation.label} is built without {names}, since it links without that "
            "C++. In IMPL.yml, 'sources' can add such a file by name, and 'exclude' can drop it."
        )

    @property
    def _edits(self) -> str:
        if not self.edited:
            return ""
        names = ", ".join(map(str, self.edited[:3])) + ", ..." * (len(self.edited) > 3)
        return (
            f"{self.implementation.label} is not built from the pinned "
            f"{pins.project_of(self.edited[0])}: its copy in the "
            f"cache differs from what was fetched, or cannot be checked ({names}). "
            "To fetch that tree again, delete it."
        )

    @property
    def origin(self) -> str:
        """Where its code comes from, as a run stores it. Edited code is not the pinned code."""
        each = self.implementation
        places = [*each.include_dirs, *(layer.root for layer in each.lineage if layer.root)]
        places += [] if each.origin else [each.scheme.directory]
        if edited := next(filter(self.edited_in, places), None):
            return f"{pins.project_of(edited)}, edited in the cache"
        return each.origin or each.scheme.origin

    def edited_in(self, folder: Path) -> bool:
        return any(folder in path.parents or folder.is_relative_to(path) for path in self.edited)

    @property
    def failure(self) -> Failure:
        """The error, as a run stores it."""
        scheme, name = self.implementation.scheme.name, self.implementation.name
        return Failure(scheme, name, "build", self.error)
