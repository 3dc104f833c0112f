"""The instructions that a trace of blocks and addresses does not judge."""

from dataclasses import dataclass

_ZERO_REGISTER = 31  # as a base it is the stack pointer, which the other accesses show


@dataclass(frozen=True)
class Suspect:
    kind: str
    registers: tuple[int, int] | None = None  # its operands, if they can be watched
    bits: int = 64


def suspect(word: int) -> Suspect | None:
    """Divisions, whose time depends on their operands, and accesses that QEMU does not report."""
    t, n, m = word & 31, word >> 5 & 31, word >> 16 & 31
    if word & 0x7FE0F800 == 0x1AC00800:  # udiv, sdiv
        return Suspect("division", (n, m), 64 if word >> 31 else 32)
    if word & 0xFFF8F000 == 0xD5087000:  # dc, ic
        return Suspect("cache operation", (t, _ZERO_REGISTER))
    if word & 0xFFC00000 == 0xF9800000 or word & 0xFFE00C00 == 0xF8800000:  # prfm, prfum
        return Suspect("prefetch", (n, _ZERO_REGISTER))
    if word & 0xFFE00C00 == 0xF8A00800:  # prfm with an index
        return Suspect("prefetch", (n, m))
    kinds = (kind for kind, mask, value in _UNWATCHABLE if word & mask == value)
    return next(map(Suspect, kinds), None)


_UNWATCHABLE = (
    ("floating-point division", 0xFF20FC00, 0x1E201800),
    ("floating-point division", 0xBFA0FC00, 0x2E20FC00),  # of vectors
    ("floating-point division", 0xBFE0FC00, 0x2E403C00),  # of vectors of half precision
    ("square root", 0xFF3FFC00, 0x1E21C000),
    ("square root", 0xBFA7FC00, 0x2EA1F800),  # of vectors
    ("SVE instruction", 0x1E000000, 0x04000000),
    ("SME instruction", 0x9E000000, 0x80000000),
    ("block copy or fill", 0x3B200C00, 0x19000400),  # FEAT_MOPS
)
