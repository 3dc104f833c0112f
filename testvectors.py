#!/usr/bin/env python3
"""Check the test vectors of schemes. The same as `pqv8 testvectors`."""

import sys

from mupq._bootstrap import run

if __name__ == "__main__":
    sys.exit(run("testvectors"))
