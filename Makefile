# Each target first installs what it needs: Python packages into .venv and, on Debian or Ubuntu,
# missing compilers and emulators, and for the system tests TeX and a browser. avr-gcc and simavr come
# with the tests, and with make bench ARGS="-p atmega128".
# With PQV8_NO_SUDO=1 it installs nothing outside .venv.
# ARGS goes to the command behind a target: make bench ARGS="snova-24-5-16-4-esk -i 100"
# The tests run on every core; JOBS=0 keeps them in one process.

PYTHON ?= python3
VENV_PYTHON := .venv/bin/python
SET_UP := $(PYTHON) -m scripts.set_up
JOBS ?= auto
# A file's tests stay in one process, since they share fixtures that take long to make.
# The tests start Python hundreds of times, so it keeps its bytecode whatever the environment says.
PYTEST := PYTHONDONTWRITEBYTECODE= $(VENV_PYTHON) -m pytest -n $(JOBS) --maxprocesses 8 \
	--dist loadfile $(if $(CI),--durations 20)
# The tests that hardly need a compiler, and one known answer.
QUICK := $(addprefix tests/, discover readers report store test_flow.py boards/test_boards.py \
	boards/test_identity.py compare/test_stats.py docs/test_extent.py docs/test_links.py \
	docs/test_spelling.py run/test_budget.py run/test_protocol.py snova/test_generated.py) \
	"tests/snova/test_known_answers.py::test_kat_count_0[snova-r3-i-s/aarch64]"
EXTENT := $(VENV_PYTHON) -m tests.support.extent

.PHONY: help setup bench check test test-system test-all extent lint results clean
.NOTPARALLEL:

help:
	@echo "make bench        measure the schemes and print the tables"
	@echo "make check        run the quickest tests, and one known answer"
	@echo "make test         test the framework, the ciphers, and each SNOVA against one known answer"
	@echo "make test-system  test the real parts around it, such as PQClean and an installed wheel"
	@echo "make test-all     both, and the tests that take long; it resumes, and records passes"
	@echo "make extent       rewrite the extents in docs/security.md from that record"
	@echo "make lint         check the Python and the C"
	@echo "make results      measure anew; rewrite results/ and the README's figures"
	@echo "make setup        only install what make bench needs, and Valgrind for NEON code"
	@echo "make clean        remove builds and caches; keep .venv and stored runs"

setup:
	@$(SET_UP) setup

bench:
	@$(SET_UP) bench $(ARGS)
	@$(VENV_PYTHON) benchmarks.py $(ARGS)

check:
	@$(SET_UP) test
	$(PYTEST) -m "not system and not exhaustive" $(QUICK) $(ARGS)

test:
	@$(SET_UP) test
	$(PYTEST) -m "not system and not exhaustive" $(ARGS)

test-system:
	@$(SET_UP) test-system
	$(PYTEST) -m "system and not exhaustive" $(ARGS)

# The page lags behind the record during the run, so it is written afterwards and not tested.
test-all:
	@$(SET_UP) test-system
	$(PYTEST) --dist worksteal --record --deselect tests/docs/test_extent.py $(ARGS); \
		status=$$?; $(EXTENT) && exit $$status

extent:
	@$(SET_UP) test
	$(EXTENT) $(ARGS)

lint:
	@$(SET_UP) lint
	$(VENV_PYTHON) -m ruff check
	$(VENV_PYTHON) -m ruff format --check
	$(VENV_PYTHON) -m mypy
	$(VENV_PYTHON) -m scripts.lint_c

# A step that fails leaves its files as they were. The last needs only the stored runs.
# PQV8_WERROR brings gcc the precompiled arm_neon.h, which saves a third of its time.
results:
	@$(SET_UP) test
	$(VENV_PYTHON) -m scripts.results measure $(ARGS)
	$(VENV_PYTHON) -m scripts.results lto
	PQV8_WERROR=1 $(VENV_PYTHON) -m scripts.results model
	$(VENV_PYTHON) -m scripts.results avr
	$(VENV_PYTHON) -m scripts.snova_speed --write > /dev/null
	$(VENV_PYTHON) -m scripts.results write

clean:
	rm -rf build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find . -name .venv -prune -o -name __pycache__ -type d -prune -exec rm -rf {} +
