"""Published figures read the same however they were saved, and never as another number."""

import pytest

from mupq.paper import published
from mupq.yamlfile import FormatError

HEAD = "scheme,machine,operation,value,unit,citation"
CLEAN = f"{HEAD}\none,pi,sign,1234567,cycles,toy\none,pi,verify,58.9,kcycles,toy\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        path = tmp_path / "published.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return published.read(path, ("speed", "signature"), ("speed",), read_text.warnings.append)

    read_text.warnings = []
    return read_text


def file_of(delimiter, *values, unit="cycles"):
    rows = (("one", "pi", "sign", value, unit, "toy") for value in values)
    return "\n".join(map(delimiter.join, (HEAD.split(","), *rows)))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("1234567", '"1,234,567"'),
        "sep=;\n" + CLEAN.replace(",", ";").replace("58.9", "58,9").replace("1234567", "1.234.567"),
        "Table 7; cycles, by scheme,,\n\n" + CLEAN.replace("\n", ",,\n,,,,,,,\n"),
        CLEAN.replace(HEAD, "SCHEME,Machine,Kernel,Value,Unit,Cite") + "# the end\n",
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("kcycles", "Thousand cycles").replace("toy", r"\cite{toy}"),
        *(CLEAN.replace("1234567", f"1{mark}234{mark}567") for mark in " \xa0\u2009\u202f'\u2019"),
    ],
)
def test_every_way_of_saving_gives_the_same_figures(read, text):
    found = [(each.operation, each.value, each.unit, each.citation) for each in read(text)]
    assert found == [("sign", 1234567, "cycles", "toy"), ("verify", 58900, "cycles", "toy")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (file_of(",", '"21,160"'), 21160),
        (file_of(";", "21.160"), 21160),
        (file_of(";", "21,160", "1,038,140"), 21160),
        (file_of(";", "1,234", "0,5", unit="kcycles"), 1234),
        (file_of(";", "1.234", "0,5", unit="kcycles"), 1234000),
        (file_of(";", "1,038140E+06"), 1038140),
        (file_of(",", "0.234", unit="Mcycles"), 234000),
        (file_of(",", "1.2340", unit="ms"), 1234000),
        (file_of(";", "1.234,5", unit="\N{MICRO SIGN}s"), 1234500),
    ],
)
def test_a_number_that_its_file_explains(read, text, value):
    assert read(text)[0].value == value


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (file_of(",", "1.234"), ":2: '1.234' can be read two ways"),
        (file_of(";", "1,234"), "two ways"),
        (file_of(",", "1.234", unit="kcycles"), "two ways"),
        (file_of(",", '"1,234"', unit="ms"), "two ways"),
        (file_of(";", "1.234", "0,5", "0.5", unit="ms"), "two ways"),
        (file_of(",", "1.234", unit="ms") + "\none,pi,verify,0.5,ms,other", "two ways"),
        (file_of(",", "1,234"), "'1,234' is two cells"),
        ("scheme,figure,unit,citation,value,note\na,signature,B,toy,1,234", "two cells"),
        (file_of(",", "1.23E+06"), "lost digits"),
        *(
            (file_of(";", each), "above 0")
            for each in ("12,34,567", "1 23", "-5", "0", "nan", "5k")
        ),
        (file_of(",", "5", unit="bytes"), "the unit of speed must be cycles"),
        (file_of(",", ""), "the value is missing"),
        (CLEAN.replace(",toy", ",a b"), "one key"),
        (CLEAN.replace(",toy", ",toy,more"), "'more' has no heading"),
        (CLEAN.replace("unit", "units"), ":1: 'units' is not a known heading. Did you mean unit?"),
        (CLEAN.replace(",citation", ""), "no column for the citation"),
        (CLEAN.replace(HEAD, f"{HEAD},Scale"), "Say it in the unit"),
        (HEAD, "no figure below"),
        ("", "no line has the headings"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_what_could_be_misread_is_refused(read, text, complaint):
    with pytest.raises(FormatError) as error:
        read(text)
    assert complaint in str(error.value)


def test_a_column_of_the_authors_own_is_ignored_with_a_word(read):
    assert read(f"{HEAD},Remarks\none,pi,sign,5,cycles,toy,Table 7")[0].value == 5
    assert "'Remarks' is not a known heading" in read.warnings[0]
