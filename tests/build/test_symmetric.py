from mupq import pqclean
from mupq.build import Flavour, build
from mupq.build.symmetric import pqclean_common, with_pqclean_common
from mupq.discover import find
from tests.support.boards import configuration_for
from tests.support.toys import write_scheme

MARK = "their own SHAKE"
THEIR_COMMON = {
    "randombytes.h": "// PQCLEAN_RANDOMBYTES_H\nint randombytes(uint8_t *, size_t);",
    "fips202.h": "void shake256(uint8_t *, size_t, const uint8_t *, size_t);",
    "fips202.c": f'#include <stdio.h>\nvoid shake256(void) {{ puts("{MARK}"); }}',
}


def test_only_the_option_links_the_common_code_of_the_schemes_tree(toy_tree):
    write_scheme(toy_tree / "crypto_sign", "toy")
    (toy_tree / "common").mkdir()
    for name, text in THEIR_COMMON.items():
        (toy_tree / "common" / name).write_text(text)
    toys = find([toy_tree]).implementations
    usual = configuration_for("native")
    [ours] = build(usual, toys, list(Flavour))
    [theirs] = build(with_pqclean_common(usual, toys, print), toys, list(Flavour))
    assert (ours.symmetric, theirs.symmetric) == ("tuned", "pqclean")
    assert MARK.encode() not in ours.programs[Flavour.PLAIN].read_bytes()
    assert MARK.encode() in theirs.programs[Flavour.PLAIN].read_bytes()
    assert list(theirs.programs) == [Flavour.PLAIN]


def test_snova_keeps_our_streams_and_fetches_nothing(monkeypatch):
    monkeypatch.delattr(pqclean, "fetch")
    snova = find([], ["snova-25-8-16-3-ssk"]).implementations
    configuration = with_pqclean_common(configuration_for("native"), snova, print)
    assert {pqclean_common(configuration, each) for each in snova} == {None}
