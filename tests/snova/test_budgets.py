"""aarch64 keeps its exact instruction counts, and its limits on memory. Nothing here is timed."""

import re
import shutil
from itertools import product

import pytest

from mupq import store
from mupq.build import build
from mupq.discover import find
from mupq.kinds import SIGN
from scripts.counting import PLATFORM
from scripts.snova_speed import BASELINES, bounds, count, medians, prepared_targets, sections
from tests.snova.sample import each_implementation
from tests.support import needs
from tests.support.boards import configuration_for, is_compiler_of, output_of, require_compiler_of
from tests.support.needs import qemu_program

KIB = 1024
CLANG_SAMPLE = ("snova-28-17-16-2-esk", "snova-r3-i-s")
IMPLEMENTATIONS = [each for each in find([], ["snova"]).implementations if each.name == "aarch64"]


def grown(counts, baseline):
    return {
        cell: (baseline[cell], now) for cell, now in counts.items() if now > 1.02 * baseline[cell]
    }


def far_from(gcc_counts, counts):
    return {cell for cell in counts if counts[cell] > 1.25 * gcc_counts[cell]}


@pytest.fixture(scope="module")
def baseline():
    return store.load(BASELINES["gcc"])


@pytest.fixture(scope="module")
def measured(baseline):
    needs.qemu()
    require_compiler_of(baseline, "gcc")
    return count("gcc", ["snova"])


@pytest.mark.system
def test_no_count_has_grown_by_more_than_two_percent(measured, baseline):
    assert medians(measured).keys() == medians(baseline).keys(), "run: make results"
    assert grown(medians(measured), medians(baseline)) == {}


def test_growth_is_noticed(baseline):
    counts = medians(baseline)
    first, second, *_ = counts
    changed = {**counts, first: counts[first] * 1.021, second: counts[second] * 1.019}
    assert list(grown(changed, counts)) == [first]


@pytest.mark.system
def test_every_target_is_met(measured):
    counts = medians(measured)
    assert {cell for cell, bound in bounds().items() if counts[cell] > bound.target} == set()


@pytest.mark.system
def test_prepared_keys_meet_their_targets_and_cost_at_most_two_operations(measured):
    counts, targets = medians(measured), prepared_targets()
    schemes = [each.scheme.name for each in IMPLEMENTATIONS if "snova-r3" in each.scheme.groups]
    assert len(schemes) == 18
    for scheme, each in product(schemes, SIGN.prepared.operations):
        assert counts[scheme, each.name] <= targets[scheme, each.name], scheme
        assert counts[scheme, each.preparation] <= 2 * counts[scheme, each.plain], scheme


def too_large(run):
    def fits(result):
        prepared = result.prepared
        return (
            max(result.stack.values()) <= (64 if result.level == 1 else 128) * KIB
            and result.code_size.text <= 112 * KIB
            and (not prepared or prepared.code_size.text <= 64 * KIB)
            and (not prepared or max(prepared.sizes.values()) <= 320 * KIB)
        )

    return [result.scheme for result in run.with_prepared().results if not fits(result)]


def memory_of(cli, runs, *arguments):
    """Measure stack and code size, with whichever version of the compiler is installed."""
    if configuration_for(None).board.architecture.name != "aarch64":
        needs.qemu()
    only_memory = ("--impl", "aarch64", "--nospeed", "--nohashing")
    outcome = cli("bench", *arguments, *only_memory, "--results", runs)
    assert outcome.status == 0, outcome.stderr
    return store.load(store.newest(runs))


@pytest.mark.system
def test_stack_and_code_stay_within_their_limits(cli, tmp_path, baseline, request):
    # The run that counts instructions has these figures too, but takes the baseline's compiler.
    counts = shutil.which(qemu_program()) and is_compiler_of(baseline, "gcc")
    run = request.getfixturevalue("measured") if counts else memory_of(cli, tmp_path, "snova")
    assert len(run.results) == len(IMPLEMENTATIONS) and too_large(run) == []


@pytest.mark.system
@each_implementation("aarch64", sample=CLANG_SAMPLE)
def test_clang_stays_within_the_limits(cli, tmp_path, implementation):
    needs.tool("clang")
    run = memory_of(cli, tmp_path, implementation.scheme.name, "--cc", "clang")
    assert len(run.results) == 1 and too_large(run) == []


@pytest.mark.system
@each_implementation("aarch64", sample=CLANG_SAMPLE)
def test_clang_stays_near_gcc(baseline, implementation):
    needs.qemu()
    require_compiler_of(store.load(BASELINES["clang"]), "clang")
    counts = medians(count("clang", [implementation.scheme.name], memory=False))
    assert len(counts) == (7 if implementation.has_prepared_keys else 3)
    assert far_from(medians(baseline), counts) == set()


def test_the_published_run_of_clang_is_near_gcc_and_within_the_limits(baseline):
    clang = store.load(BASELINES["clang"])
    assert far_from(medians(baseline), medians(clang)) == set()
    assert too_large(clang) == []


def test_the_table_sets_each_count_beside_its_bound_and_the_best_prior_count(baseline):
    keypair, *_ = sections(baseline, baseline)
    row = next(row for row in keypair.rows if row[0] == "snova-r3-i-s")
    ours = medians(baseline)["snova-r3-i-s", "keypair"]
    assert (row[1], row[3], row[6]) == (f"{ours:,}", "744,329", "2,393,097")


@pytest.mark.parametrize("scheme", ["snova-28-17-16-2-esk", "snova-25-8-16-3-ssk", "snova-r3-v-k"])
def test_table_look_ups_take_one_register(scheme):
    """The wider forms take up to five times as long on the Cortex-A53 and A72."""
    objdump = needs.tool("llvm-objdump")
    chosen = [each for each in IMPLEMENTATIONS if each.scheme.name == scheme]
    [built] = build(configuration_for(PLATFORM), chosen)
    listing = output_of([objdump, "-d", *built.objects]).decode()
    tables = re.findall(r"\ttb[lx]\S*\s[^{]*\{([^}]*)\}", listing)
    assert len(tables) > 1000
    assert {table for table in tables if re.search("[,-]", table)} == set()
