#!/usr/bin/env python3
"""Turn stored runs into tables. The same as `pqv8 report`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run("report"))
