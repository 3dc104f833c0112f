"""The second half of make results, on a made-up run."""

import re
import shutil
from dataclasses import replace

import pytest

from mupq import paths, store
from mupq.boards import find_board
from mupq.boards.timing import CHECK_FILE, core_of
from mupq.errors import MupqError
from mupq.run.estimates import described
from scripts.results import avr
from scripts.results.cores import BOARDS, SCHEMES
from scripts.results.headline import BEGIN, END, LISTED, RIVALS
from scripts.results.kernels import MODELLED
from scripts.results.others import PEER_FLAGS
from scripts.results.publish import LTO_RUN_FILE, RUN_FILE, modelled_run_file, publish
from tests.report.runs import EMULATED, MODEL, REAL, modelled, result

PEERS = """scheme	peer	keypair	sign	verify	exact	build
snova-24-5-16-4-esk	paper	8000	9000	7000	yes	theirs
snova-24-5-16-4-esk	near	9000	3000	9000	proxy	theirs
"""
RUN = replace(
    EMULATED,
    toolchain=replace(EMULATED.toolchain, flags=PEER_FLAGS),
    results=tuple(result(*each, 1000) for each in LISTED.items()),
)
CORES = {board: described(core_of(find_board(board))) for board in BOARDS}
CHECKED = (
    "core tables published modelled like_snova instructions scheme operation statistic project "
    "commit board source published_build our_build\n"
    + "".join(
        f"cortex-a72 {CORES['rpi4'].tables} 1000 {estimate} {like} 500 a b c d e f g h i\n"
        for estimate, like in ((900, "yes"), (1040, "no"), (990, "no"), ("", "yes"))
    )
).replace(" ", "\t")


@pytest.fixture
def root(tmp_path):
    store.save(RUN, tmp_path / RUN_FILE)
    for factor, (board, model) in enumerate(CORES.items(), 10):
        signers = dict.fromkeys(SCHEMES, "aarch64") | RIVALS
        results = tuple(result(*each, 1000 * factor) for each in signers.items())
        for label in MODELLED:
            speed = {"encaps": (100 * factor if "native" in label else 150 * factor,)}
            results += (replace(result(*label.split("/"), 1), kind="kem", speed=speed),)
        run = modelled(replace(RUN, results=results), model)
        store.save(run, tmp_path / modelled_run_file(board))
    for file in (avr.TARGETS, avr.PEERS, *map(avr.run_file, avr.LENGTHS)):
        shutil.copy(paths.data_root() / file, tmp_path / file)
    (tmp_path / CHECK_FILE).write_text(CHECKED)
    (tmp_path / "results/peers.tsv").write_text(PEERS)
    (tmp_path / "README.md").write_text(f"Above.\n{BEGIN}\nstale\n{END}\nBelow.\n")
    return tmp_path


def test_the_pages_follow_from_the_run(root):
    files = {path.name: re.sub(" +", " ", path.read_text()) for path in publish(root)}
    readme = files["README.md"]
    assert readme.startswith(f"Above.\n{BEGIN}\n") and readme.endswith(f"{END}\nBelow.\n")
    assert "stale" not in readme and "not cycles" in readme
    assert "| snova-24-5-16-4-esk | sign | 200 | 11,000 | 12,000 | 17,000 | 1,000 |\n" in readme
    assert f"| {CORES['rpi4'].mean_error / 10:.1f}%, " in readme and "were not measured" in readme
    assert "| Cortex-A72 | 3 | 1 | 1 | 5.0% | 4.0% | 10.0% | -2.3% |" in files["model.md"]
    assert "| a | b | c | \\[1] | 500 | 1,000 | 900 | -10.0% |" in files["model.md"]
    assert not re.search(r"peer|\b[79],000", readme), "other people's figures belong in results/"
    assert (
        "| mayo-1 | verify |" in readme and "FAEST, HAWK, MQOM, QR-UOV, SDitH, SQIsign." in readme
    )
    paper_row = "| 15,763,938 | 10,701,647 | 1.47x | - | - | 9,000 | - | - | 1,000 | 9.00x |"
    assert paper_row in files["paper.md"]
    linked = re.findall(r"([\w-]+\.svg)\)", readme + files["benchmarks.md"])
    assert len(linked) == 3 and set(linked) < set(files)


def change_modelled(root, board, change):
    run = store.load(root / modelled_run_file(board))
    store.save(replace(run, results=change(*run.results)), root / modelled_run_file(board))


def test_the_page_of_cores_has_one_attempt_at_signing_and_no_figure_that_was_withheld(root):
    def retried(first, *others):
        return replace(first, speed=first.speed | {"sign": (3900, 2100, 1900)}), *others

    def withheld(first, *others):
        speed = {name: each for name, each in first.speed.items() if name != "sign"}
        return replace(first, speed=speed, no_estimate={"sign": "cache stalls"}), *others

    change_modelled(root, "rpi3", retried)
    change_modelled(root, "rpi5", withheld)
    publish(root)
    page = re.sub(" +", " ", (root / "results/snova-cores.md").read_text())
    signing = page.split("## ")[2]
    assert signing.startswith("SNOVA aarch64: sign, without a retry - modelled")
    assert "| snova-r3-i-s | 2,100 | 11,000 | 12,000 | no estimate | 14,000 |" in signing
    assert f"| {CORES['rpi4'].mean_error / 10:.1f}%, " in signing


def test_prepared_figures_stand_apart_and_a_withheld_one_gives_its_cache_stalls(root):
    speed = {"prepare-sk": (9000,), "sign-prepared": (2500,), "prepare-pk": (8000,)}
    withheld = {"verify-prepared": "cache stalls make up 12.5% of it"}
    prepared = store.Prepared({"public-key": 70_000, "secret-key": 72_000}, speed, {}, withheld)

    def with_prepared(first, *others):
        counted = dict.fromkeys([*speed, *withheld], (1,))
        return replace(first, prepared=replace(prepared, instructions=counted)), *others

    for board in BOARDS:
        change_modelled(root, board, with_prepared)
    files = {path.name: re.sub(" +", " ", path.read_text()) for path in publish(root)}

    above, below = files["README.md"].split("no fair match")
    assert "sign-prepared" not in above and "| ml-dsa-44 " not in below
    assert "| snova-r3-i-s | sign-prepared | 72,000 | 2,500 | 2,500 | 2,500 | - |" in below
    assert "| snova-r3-i-s | 2,500 (4.00x) | 2,500 (4.40x) |" in files["snova-cores.md"]
    assert "snova-r3-i-s on the Cortex-A53: cache stalls make up 12.5%" in files["snova-cores.md"]


def test_a_modelled_run_that_lacks_a_set_changes_nothing(root):
    change_modelled(root, "graviton3", lambda _, *others: others)
    with pytest.raises(MupqError, match="lacks snova-r3-i-s"):
        publish(root)
    assert not list(root.glob("results/*.md"))


def test_the_readme_has_the_mean_of_an_operation_that_retries(root):
    signer = RUN.results[-2]
    signer = replace(signer, speed=signer.speed | {"sign": (1000, 1000, 3000, 1000, 2000) * 20})
    store.save(replace(RUN, results=(*RUN.results[:-2], signer, RUN.results[-1])), root / RUN_FILE)
    publish(root)
    readme = (root / "README.md").read_text()
    assert re.search(r"ml-dsa-44 .* 1,600 ± 10.0% ", readme) and "they are too few" in readme


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (replace(RUN, complete=False), "unfinished"),
        (replace(RUN, counter=REAL.counter, machine=REAL.machine), "instruction counts"),
        (replace(RUN, toolchain=REAL.toolchain), "instruction counts"),
        (replace(RUN, results=RUN.results[:-1]), "falcon-512/aarch64"),
        (
            replace(RUN, results=(*RUN.results, result("mayo-1", "opt", 900))),
            "mayo-1/opt is faster",
        ),
    ],
)
def test_an_unfit_run_changes_nothing(root, run, message):
    store.save(run, root / RUN_FILE)
    with pytest.raises(MupqError, match=message):
        publish(root)
    assert "stale" in (root / "README.md").read_text()
    assert not list(root.glob("results/*.md"))


def test_figures_from_other_tables_change_nothing(root):
    (root / CHECK_FILE).write_text(CHECKED.replace(CORES["rpi4"].tables, MODEL.tables))
    with pytest.raises(MupqError, match="other tables of cortex-a72"):
        publish(root)
    store.save(modelled(RUN), root / modelled_run_file("rpi4"))
    with pytest.raises(MupqError, match="not of today's timing model"):
        publish(root)
    assert not list(root.glob("results/*.md"))


def with_kernels(clean, lto):
    """Rainbow signs for 1,000 with the kernels. Saber takes 100, and PQClean's aarch64 80."""
    rainbow = {"security": "broken"}
    results = (
        result("rainbowI-classic", "clean", clean, **rainbow),
        result("rainbowI-classic", "aarch64-kernels", 1000, **rainbow),
        result("saber", "clean", 200),
        result("saber", "aarch64-kernels", 100),
        result("saber", "aarch64", 80),
    )
    return replace(RUN, results=(*RUN.results, *results), toolchain=replace(RUN.toolchain, lto=lto))


def test_the_kernels_stand_beside_targets_papers_and_pqclean(root):
    store.save(with_kernels(18_000, lto=False), root / RUN_FILE)
    store.save(with_kernels(4000, lto=True), root / LTO_RUN_FILE)
    publish(root)
    page = re.sub(" +", " ", (root / "results/kernels.md").read_text())
    assert "| ml-kem-768 | encaps | aarch64-kernels | 1,500 (1.50x) | 1,650 (1.50x) |" in page
    assert "| ml-kem-768 | decaps | mlkem-native | no estimate |" in page
    rainbow = "| rainbowI-classic (!) broken |"
    assert f"{rainbow} keypair | 15.00x | 18.00x | yes | 4.00x | 15.9x | Kwon |" in page
    assert f"{rainbow} sign | 20.00x | 18.00x | NO | 4.00x | 10.2x | Kwon |" in page
    assert "| published (in cycles) |" in page and "snova" not in page
    without, with_lto = page.split("## Every set")[1:]
    assert f"{rainbow} sign | 18,000 | 1,000 | - | - | 18.00x | - | aarch64-kernels |" in without
    assert f"{rainbow} sign | 4,000 | 1,000 | - | - | 4.00x | - | aarch64-kernels |" in with_lto
    assert "| saber | keypair | 400 | 200 | 160 | - | 2.00x | 2.50x | aarch64 |" in without


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (None, "is missing"),
        (with_kernels(4000, lto=False), "and LTO"),
        (replace(RUN, toolchain=replace(RUN.toolchain, lto=True, version="0")), "another compiler"),
    ],
)
def test_an_unfit_run_with_lto_changes_nothing(root, run, message):
    store.save(with_kernels(18_000, lto=False), root / RUN_FILE)
    if run:
        store.save(run, root / LTO_RUN_FILE)
    with pytest.raises(MupqError, match=message):
        publish(root)
    assert not list(root.glob("results/*.md"))
