"""A fake connection for the tests: its "board" is a directory, into which programs are copied."""

import shutil
from pathlib import Path

from mupq.connect import Connection, Option

OPTIONS = (
    Option("fake", "DIR", "copy each program there, and run it"),
    Option("fake-slots", "N", "how many programs run at once", bounds=(1, 4)),
)


class Fake(Connection):
    @property
    def slots(self):
        return self.endpoint.options.get("fake-slots", 1)

    def run(self, program, arguments, plugin=""):
        copy = Path(self.endpoint.address, f"{program.parent.name}-{program.name}")
        if not copy.exists():
            shutil.copy(program, copy)
        return super().run(copy, arguments)

    def close(self):
        Path(self.endpoint.address, "closed").write_text(str(self.slots))
