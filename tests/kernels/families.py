"""The schemes that have the variant aarch64-kernels, and which of them every test run takes."""

from pathlib import Path

import pytest

from mupq.discover import find

VARIANT = "aarch64-kernels"
PLATFORM = "armv8-a+crypto"
HERE = Path(__file__).parent

FAMILIES = {
    "kyber": ("kyber512", "kyber768", "kyber1024", "ml-kem-512", "ml-kem-768", "ml-kem-1024"),
    "saber": ("lightsaber", "saber", "firesaber"),
    "rainbow": tuple(
        f"rainbow{level}-{form}"
        for level in ("I", "III", "V")
        for form in ("classic", "circumzenithal", "compressed")
    ),
}
FAMILY_OF = {scheme: family for family, schemes in FAMILIES.items() for scheme in schemes}
SAMPLE = ("kyber768", "saber", "rainbowI-classic")


def schemes(sample=SAMPLE):
    """Make the parameters for a test of every scheme. Those outside the sample are exhaustive."""
    marks = {scheme: () if scheme in sample else pytest.mark.exhaustive for scheme in FAMILY_OF}
    return [pytest.param(scheme, marks=mark) for scheme, mark in marks.items()]


def claim(row, *uses, detail=""):
    """Make the marker for a test of the variant of its parameter `scheme`."""
    return pytest.mark.claim(row, of=f"{{scheme}}/{VARIANT}", detail=detail, uses=uses)


def implementation_of(scheme, name=VARIANT, trees=()):
    catalog = find(trees, [scheme], implementations=[name])
    assert not catalog.failures, catalog.failures
    [implementation] = catalog.implementations
    return implementation


def properties_of(scheme):
    return HERE / f"{FAMILY_OF[scheme]}_properties.c"


def probes_of(scheme):
    return implementation_of(scheme).kernels
