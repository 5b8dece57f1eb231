PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test lint pictures browser

run: $(VENV)/.product
	$(BIN)/companion serve --simulate $(ARGS)

test: $(VENV)/.tools browser tests/firmware/node_modules tests/browser/node_modules tests/web/node_modules
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: $(VENV)/.tools tests/web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent --prefix tests/web lint

pictures: $(VENV)/.tools browser
	$(BIN)/python -m tests.browser.pictures $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.product

browser: $(VENV)/.tools
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium

# MicroPython's WebAssembly build for the firmware's tests, and axe and the linters for the pages. Tests skip them without Node.js.
tests/%/node_modules: tests/%/package.json
	@if command -v npm >/dev/null; then npm install --silent --no-package-lock --prefix $(@D) && touch $@; fi
