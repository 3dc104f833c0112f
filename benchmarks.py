#!/usr/bin/env python3
"""Check and measure schemes, and print the tables. The same as `pqv8 bench`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run("bench"))
