import pytest

from tests.common.library import TIERS, build

BUILDS = [
    pytest.param((compiler, tier), marks=[pytest.mark.system] if compiler == "clang" else [])
    for tier in TIERS
    for compiler in ("gcc", "clang")
    # The last tier is Apple's, so clang is enough.
    if (compiler, tier) != ("gcc", "fast-sha3-hooks")
]


@pytest.fixture(scope="session", params=BUILDS, ids="-".join)
def library(request):
    return build(*request.param)
