"""The little that a profile reads from an A64 instruction word."""

INSTRUCTION_BYTES = 4

# Mask, value, and the lowest bit and the width of the offset.
_B = (0xFC000000, 0x14000000, 0, 26)
_BL = (0xFC000000, 0x94000000, 0, 26)
_B_COND = (0xFF000000, 0x54000000, 5, 19)
_CBZ_CBNZ = (0x7E000000, 0x34000000, 5, 19)
_TBZ_TBNZ = (0x7E000000, 0x36000000, 5, 14)


def is_vector(word: int) -> bool:
    """Whether it works on the SIMD and floating-point registers, as a load or store too."""
    group = word >> 25 & 0b1111
    return group & 0b0110 == 0b0110 or group == 0b0010  # the second is SVE


def is_branch(word: int) -> bool:
    return _is_indirect(word) or _target(0, word, _B, _BL, _B_COND, _CBZ_CBNZ, _TBZ_TBNZ) != []


def successors(address: int, word: int) -> list[int]:
    """Where its function may go on. A call comes back; an indirect jump's target is unknown."""
    if _is_indirect(word) and not word >> 21 & 1:
        return []
    conditional = _target(address, word, _B_COND, _CBZ_CBNZ, _TBZ_TBNZ)
    return _target(address, word, _B) or [address + INSTRUCTION_BYTES, *conditional]


def callees(address: int, word: int) -> list[int]:
    return _target(address, word, _BL)


def as_jump(word: int) -> int:
    """BL as B, and BLR and RET as BR. Any other word stays."""
    if callees(0, word):
        return word & ~(1 << 31)
    return word & ~(0b11 << 21) if word & 0xFF9FFC1F == 0xD61F0000 else word


def _is_indirect(word: int) -> bool:
    return word & 0xFE000000 == 0xD6000000


def _target(address: int, word: int, *forms: tuple[int, int, int, int]) -> list[int]:
    for mask, value, lowest, width in forms:
        if word & mask == value:
            sign = 1 << width - 1
            offset = (word >> lowest & (1 << width) - 1 ^ sign) - sign
            return [address + offset * INSTRUCTION_BYTES]
    return []
