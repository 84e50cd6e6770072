PYTHON ?= python3
JOBS ?= 6
BIN := .venv/bin
TENSORFLOW := $(CURDIR)/.venv-tensorflow

.PHONY: demo demo-yarn test test-quick lint schemas bench

demo: .venv/installed .venv-tensorflow/installed
	PATH="$(TENSORFLOW)/bin:$$PATH" $(BIN)/yarnsubmit submit specs/digits.yaml --target local

demo-yarn: .venv/installed .venv-tensorflow/installed
	$(BIN)/python -m tests.testbed.demo specs/digits.yaml

test: .venv/installed-dev .venv-tensorflow/installed
	$(BIN)/pytest -n $(JOBS) --dist worksteal

test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 -m "not cluster and not tensorflow"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

schemas: .venv/installed
	for name in job profile yarn-service; do $(BIN)/yarnsubmit schema $$name > schemas/$$name.schema.json; done
	$(BIN)/python -m tests.docs.reference

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# The Kerberos extra is compiled against MIT's headers. Without them its tests skip, and say why.
.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev,kubernetes]"
	if $(BIN)/python -m tests.testbed.headers; then $(BIN)/pip install --quiet --editable ".[kerberos]"; fi
	touch $@

.venv-tensorflow/installed: specs/digits/requirements.txt
	$(PYTHON) -m venv $(TENSORFLOW)
	$(TENSORFLOW)/bin/pip install --quiet --requirement $<
	touch $@
