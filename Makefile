PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock

.PHONY: run test lint extras bench lock docs

run: $(VENV)/.app
	$(BIN)/alphacut demo

test: $(VENV)/.test
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal

lint: $(VENV)/.lint extras
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

extras: $(VENV)/.extras

# DATA is the folder of public data sets that docs/benchmarks.md describes. ARGS may name folders of real files.
bench: $(VENV)/.bench extras
	$(BIN)/python -m benchmarks --data $(or $(DATA),$(error Name the data folder: make bench DATA=FOLDER)) $(ARGS)

# The screenshot shows Python's manual, as Debian's python3.11-doc has it.
MANUAL ?= /usr/share/doc/python3.11/html
docs: $(VENV)/.app
	$(BIN)/python -m docs.reference
	$(BIN)/python -m docs.screenshot $(MANUAL)

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras \
		--group test --group lint --group bench pyproject.toml --output-file requirements.lock

$(VENV)/.app: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "alphacut needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --upgrade 'pip>=25.1'
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.extras: $(VENV)/.app
	$(INSTALL) --editable '.[embedding,opensearch]'
	@touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: $(VENV)/.app
	$(INSTALL) --group $*
	@touch $@
