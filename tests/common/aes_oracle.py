"""AES encryption byte by byte, as FIPS 197 describes it. It shares no method with common/."""

from functools import cache


def _double(byte):
    return (byte << 1) ^ (0x11B if byte & 0x80 else 0)


def _make_sbox():
    powers_of_3 = [1]
    for _ in range(254):
        powers_of_3.append(powers_of_3[-1] ^ _double(powers_of_3[-1]))
    inverse = {0: 0} | {power: powers_of_3[-i] for i, power in enumerate(powers_of_3)}
    spread = [b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4 for b in map(inverse.get, range(256))]
    return [(bits & 0xFF) ^ (bits >> 8) ^ 0x63 for bits in spread]


SBOX = _make_sbox()


def _xor(left, right):
    return [a ^ b for a, b in zip(left, right, strict=True)]


@cache
def _round_keys(key):
    nk = len(key) // 4
    words = [list(key[4 * i : 4 * i + 4]) for i in range(nk)]
    rcon = 1
    for i in range(nk, 4 * (nk + 7)):
        word = words[-1]
        if i % nk == 0:
            word = _xor([SBOX[b] for b in word[1:] + word[:1]], [rcon, 0, 0, 0])
            rcon = _double(rcon)
        elif nk == 8 and i % nk == 4:
            word = [SBOX[b] for b in word]
        words.append(_xor(words[-nk], word))
    flat = [byte for word in words for byte in word]
    return [flat[i : i + 16] for i in range(0, len(flat), 16)]


def _mix_column(a):
    return [_double(a[r] ^ a[r - 3]) ^ a[r - 3] ^ a[r - 2] ^ a[r - 1] for r in range(4)]


@cache
def encrypt(key, block):
    first, *middle, last = _round_keys(key)
    state = _xor(block, first)
    for round_key in middle:
        state = [SBOX[state[5 * i % 16]] for i in range(16)]
        state = _xor([b for i in (0, 4, 8, 12) for b in _mix_column(state[i : i + 4])], round_key)
    return bytes(_xor([SBOX[state[5 * i % 16]] for i in range(16)], last))
