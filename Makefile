PYTHON ?= python3
BIN := .venv/bin
CONDA := $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run install programs test quick lint lint-page format-page docs

# Analyse this checkout. For other projects: make run ARGS="https://github.com/pallets/flask"
ARGS ?= .
run: install
	@$(BIN)/codeheat run $(ARGS)

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("codeheat needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src flows tasks
	@touch $@

# The real servers that some tests start. Without them those tests are skipped, except in CI.
programs: .programs/.installed

.programs/.installed: tests/programs.txt
	@test -n "$(CONDA)" || { echo "The tests' servers need micromamba, mamba or conda on PATH."; exit 1; }
	rm -rf .programs
	$(CONDA) create --yes --quiet --prefix "$(CURDIR)/.programs" --override-channels --channel conda-forge --file $<
	@touch $@

test: install
	-@$(MAKE) --no-print-directory --silent programs
	$(BIN)/python -m pytest -n 2 --dist loadfile -rs

quick: install
	$(BIN)/python -m pytest -n 2 -q $(addprefix tests/,config languages measuring parsing check)

# import-linter and mypy can't follow the mapping of flows/ and tasks/ into the package, so they check a copy
# laid out as installed.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@rm -rf build/typed && mkdir -p build/typed && cp -R src/codeheat build/typed && cp -R flows tasks build/typed/codeheat
	PYTHONPATH=build/typed $(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy build/typed/codeheat

# The report's scripts and styles. Only these two need Node.
lint-page:
	$(BIOME) ci --error-on-warnings

format-page:
	$(BIOME) check --write

docs: install
	$(BIN)/python -m codeheat.storage.manual > docs/tables.md

.PHONY: figures
# After adding a language or raising its version.
figures: install
	$(BIN)/python tests/languages/test_rules_versions.py
