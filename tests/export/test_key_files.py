"""The file of --fixed-key gives the right key or an error, which never shows the key."""

import pytest

from mupq.discover import find
from mupq.errors import UsageError
from mupq.export import read_key

KEY = bytes.fromhex("a3f1c07e5b9d2846e0b7194c6df2058a" * 2)
HEX = KEY.hex()


@pytest.fixture(scope="module")
def cham():
    return find((), ["cham-128-256-ctr32/avr"], fetch=False).implementations[0]


@pytest.mark.parametrize(
    "data",
    [
        KEY,
        HEX.encode(),
        f"0x{HEX.upper()}\r\n\r\n".encode("utf-8-sig"),
        f"{HEX}\r\n".encode("utf-16"),
        f"{HEX[:60]}\n{HEX[60:]}\n".encode(),
        f"    {KEY[:15].hex(':')}:\n    {KEY[15:].hex(':')}\n".encode(),
        KEY.hex(" ").replace(" ", "\N{NO-BREAK SPACE}", 1).encode(),
        KEY.hex("-").upper().encode(),
        f"{{{', '.join(map(hex, KEY))},}};".encode(),
        "".join(f"\\x{byte:02x}" for byte in KEY).join('""').encode(),
    ],
)
def test_a_key_reads_the_same_however_it_was_saved(cham, tmp_path, data):
    (tmp_path / "key").write_bytes(data)
    assert read_key(tmp_path / "key", cham) == KEY


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HEX[:32].encode(), "text, with 32 hex digits"),  # as long as the raw key
        (HEX[:15].encode("utf-16"), "odd count"),  # so is this
        (b"a passphrase of thirty-two bytes", "line 1, column 1 has an odd count"),
        (f"{HEX[:32]}\nO{HEX[33:]}".encode(), "line 2, column 1 is not hexadecimal"),
        (f"{HEX}00".encode(), "66 hex digits"),
        (KEY + b"\n", "not text, and has 33 bytes"),
        (KEY.hex(" ", 2).encode(), "byte order"),
        (f"0x{HEX[:16]}, 0x{HEX[16:]}".encode(), "byte order"),
        (", ".join(map(str, KEY)).encode(), "odd count"),
        (str(list(range(10, 42))).encode(), "may be decimal"),
        (b"", "no hex digits"),
        (HEX.encode() * 100, "more than 4096 bytes"),
    ],
)
def test_what_is_no_key_or_could_be_two_is_refused(cham, tmp_path, data, cause):
    (tmp_path / "key").write_bytes(data)
    with pytest.raises(UsageError, match=cause) as raised:
        read_key(tmp_path / "key", cham)
    assert HEX[:4] not in str(raised.value).lower().replace(str(tmp_path).lower(), "")
