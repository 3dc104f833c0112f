"""`python3 -m mupq` is the same program as `pqv8`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run())
