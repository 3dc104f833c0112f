#!/usr/bin/env python3
"""Build the programs without running them. The same as `pqv8 build`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run("build"))
