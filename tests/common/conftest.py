import pytest

from tests.common.library import TIERS, build

BUILDS = [
    (compiler, tier)
    for tier in TIERS
    for compiler in ("gcc", "clang")
    # The last tier is Apple's, so clang is enough.
    if (compiler, tier) != ("gcc", "fast-sha3-hooks")
]


@pytest.fixture(scope="session", params=BUILDS, ids="-".join)
def library(request):
    return build(*request.param)
