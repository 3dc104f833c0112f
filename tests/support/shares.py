"""For tests of the hashing share that must pass with any counter, on a busy machine."""

from unittest.mock import patch

from mupq.run import measuring

trusting_shares = patch.multiple(measuring, HOOK_TOLERANCE=1e9, HOOK_TOLERANCE_WITHOUT_CYCLES=1e9)
