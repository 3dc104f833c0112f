#!/usr/bin/env python3
"""Run the functional, negative and known-answer tests of schemes. The same as `pqv8 test`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run("test"))
