import pytest

from mupq.discover import csource


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "file.c").write_text(text)
        return tmp_path / "file.c"

    return write


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int main(void) {}", True),
        ("#if A\n#endif\nint main(void) {}", True),
        ("#ifdef SELF_TEST\nint main(void) {}\n#endif", False),
        ("/*\nint main(void) {}\n*/", False),
        ("void randombytes(char *out, int size) {}", True),
        ("void randombytes(char *out, int size);", False),
    ],
)
def test_a_main_or_an_rng_is_recognised(file, text, expected):
    assert csource.defines_main_or_rng(file(text)) == expected


def test_includes_skip_comments_and_excluded_branches(file):
    text = (
        '#include "a.h" // b\n/* #include "c.h" */\n#if ON\n#include <d.h>\n#else\n#include "e.h"'
    )
    assert list(csource.includes(file(text), {"ON": True})) == ["a.h", "d.h"]
    assert list(csource.includes(file(text), {})) == ["a.h", "d.h", "e.h"]


def test_functions_are_found_past_macros_and_strings(file):
    source = file(
        '#define M(x) \\\n    int hidden(x);\nextern "C" {\nint declared(int a);\n'
        'static int local(void) { return 0; }\nchar *url(void) { return "a://b"; }\n}\n'
    )
    assert list(csource.functions(source, defined=False)) == [("declared", "int declared(int a)")]
    assert list(csource.functions(source, defined=True)) == [("url", "char *url(void)")]
