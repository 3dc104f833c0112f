"""Hatch's hook, which writes the commit into a wheel or an sdist."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CommitHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        sys.path.insert(0, self.root)
        from mupq.revision import COMMIT_FILE, commit_of

        # An editable installation runs from the checkout, where git is asked each time.
        if version != "editable" and (commit := commit_of(Path(self.root))):
            file = Path(self._scratch.name, COMMIT_FILE)
            file.write_text(f"{commit}\n", encoding="utf-8")
            folder = "mupq/_data/" if self.target_name == "wheel" else ""
            build_data["force_include"][str(file)] = folder + COMMIT_FILE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
