"""Where the files of release 10cf44d are, and how a user's script reads tables."""

from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
EXAMPLES, OUTPUTS, RUNS = (FIXTURES / name for name in ("examples", "outputs", "runs"))


def rows_of(markdown):
    """The cells of every table's rows, headers included."""
    lines = (line for line in markdown.splitlines() if line.startswith("|") and line.strip("|-: "))
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
