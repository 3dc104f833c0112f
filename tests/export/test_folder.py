import pytest

from mupq import paths
from mupq.export.library import common_files
from tests.support.toys import SMALL, write_scheme

SCHEME = "snova-24-5-16-4-esk"


def test_the_folder_is_flat_and_holds_only_what_is_used(cli, tmp_path):
    assert cli("export", SCHEME, tmp_path, "--impl", "ref").status == 0
    names = {file.name for file in tmp_path.iterdir()}
    assert [file.name for file in tmp_path.rglob("*") if not file.is_file()] == ["kat"]
    assert not any(file.is_symlink() for file in tmp_path.rglob("*"))
    assert {"api.h", "fips202.c", "aes_stream.c", "randombytes.c"} <= names
    assert not names & {"sha2.c", "aes.c", "shake_stream.c", "main.c", "IMPL.yml"}
    assert (tmp_path / "LICENSE").read_text() == (paths.data_root() / "LICENSE").read_text()
    assert "**Security: below-level.**" in (tmp_path / "README.md").read_text()


def test_common_files_follow_includes_and_names(tmp_path):
    files = {
        "own/params.h": "#ifndef P\n#define P\n#define USE_A 1\n#endif\n",
        "own/x.c": '#if USE_A\n#include "a.h"\n#else\n#include "a_b.h"\n#endif\n'
        '#if ARM\n#else\n#include "c.h" // why\n#endif\n/*\n#include "a_b.h"\n*/\n',
        "common/a_fast.S": '#include "d.h"\n',
    } | {f"common/{name}": "" for name in ("a.h", "a.c", "a_b.h", "a_b.c", "c.h", "d.h", "z.c")}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    needed = common_files(list((tmp_path / "own").iterdir()), tmp_path / "common")
    assert [file.name for file in needed] == ["a.c", "a.h", "a_fast.S", "c.h", "d.h", "z.c"]


def test_the_users_edits_are_replaced_only_when_forced(cli, tmp_path):
    command = ("export", SCHEME, tmp_path, "--impl", "ref")
    assert (cli(*command).status, cli(*command).status) == (0, 0)
    (tmp_path / "randombytes.c").write_text("mine")
    (tmp_path / "main.c").write_text("mine too")
    (tmp_path / "api.h").unlink()

    refused = cli(*command)
    assert refused.status == 1
    assert "randombytes.c" in refused.stderr and "--force" in refused.stderr
    assert (tmp_path / "randombytes.c").read_text() == "mine"
    assert not (tmp_path / "api.h").exists()

    assert "not part of this export: main.c" in cli(*command, "--force").stderr
    assert (tmp_path / "randombytes.c").read_text() != "mine"
    assert (tmp_path / "main.c").read_text() == "mine too"


def test_aarch64_is_the_default_and_keeps_its_licence(cli, toy_tree, tmp_path):
    write_scheme(toy_tree, "toy", {"ref": {}, "aarch64": {"LICENSE": "theirs", "sign.c": SMALL}})
    outcome = cli("export", "toy", tmp_path / "out", "--schemes-from", toy_tree)
    assert "Exported toy/aarch64" in outcome.stderr
    assert (tmp_path / "out/LICENSE.aarch64").read_text() == "theirs"


@pytest.mark.system
def test_a_header_from_a_subdirectory_of_common_is_flattened(cli, toy_tree, tmp_path):
    write_scheme(toy_tree, "toy", {"ref": {"x.c": '#include "keccak2x/fips202x2.h"\n'}})
    outcome = cli("export", "toy", tmp_path / "out", "--schemes-from", toy_tree)
    assert outcome.status == 0, outcome.stderr
    assert '#include "fips202x2.h"' in (tmp_path / "out/x.c").read_text()
    assert (tmp_path / "out/shake_x2.c").is_file()


def test_several_schemes_are_refused(cli, tmp_path):
    outcome = cli("export", "snova", tmp_path / "out", "--impl", "ref")
    assert outcome.status == 2
    assert "name one" in outcome.stderr
    assert not (tmp_path / "out").exists()
