PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
export DENO_NO_UPDATE_CHECK := 1
export DENO_TLS_CA_STORE ?= mozilla,system

# Jupyter refuses to start as root, which is the only user in many containers.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

DENO_TEST := cd js && $(BIN)/deno test --quiet --frozen-lockfile src
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup -q

.PHONY: demo quick test lint bundle watch bench validity gallery site api pictures hosts oldest

demo: .venv/.demo bundle
	$(BIN)/jupyter lab notebooks/quickstart.ipynb --ip=127.0.0.1 $(AS_ROOT) \
		--LabApp.default_url=/lab/tree/quickstart.ipynb

quick: lint
	$(DENO_TEST)
	$(PYTEST) -m "not browser and not java and not slow"

test: lint
	$(BIN)/python scripts/install_test_tools.py
	$(DENO_TEST)
	$(PYTEST)

lint: .venv/.dev bundle
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && $(BIN)/deno fmt --check && $(BIN)/deno lint && $(BIN)/deno check --frozen-lockfile .

bundle: .venv/.demo
	$(BIN)/python hatch_build.py

# Each build is a new process, which imports the Python as it is now. What it writes is not watched.
watch: .venv/.dev
	$(BIN)/watchfiles --verbosity warning --ignore-paths js/src/python,fairwidgets/static \
		"python hatch_build.py" js fairwidgets scripts

bench: .venv/.dev bundle
	$(BIN)/python -m benchmarks

validity: .venv/.dev
	$(BIN)/python -m validity

gallery: bundle
	$(BIN)/fairwidgets gallery gallery

site: .venv/.dev bundle
	$(BIN)/python -m scripts.manual site

api: .venv/.dev
	$(BIN)/python scripts/write_api_reference.py

pictures: .venv/.dev bundle
	$(BIN)/python -m scripts.take_pictures

hosts: .venv/.hosts bundle
	$(BIN)/python scripts/install_test_tools.py hosts
	xvfb-run --auto-servernum $(BIN)/pytest -n 2 -q tests/browser/more_hosts

oldest: .venv/.oldest
	$(BIN)/python scripts/test_oldest.py

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | .venv/bin/python
	$(BIN)/python -m pip install --quiet --editable ".[demo]" hatchling deno==2.9.8
	touch $@

.venv/.dev: .venv/.demo
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.hosts: .venv/.dev
	$(BIN)/python -m pip install --quiet --editable ".[hosts]"
	touch $@

.venv/.oldest: pyproject.toml | .venv/bin/python
	$(BIN)/python scripts/test_oldest.py prepare
	touch $@
