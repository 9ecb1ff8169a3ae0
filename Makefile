PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
export DENO_NO_UPDATE_CHECK := 1
export DENO_TLS_CA_STORE ?= mozilla,system
# uv compiles nothing as it installs, so Python must keep what it compiles.
unexport PYTHONDONTWRITEBYTECODE

# Jupyter refuses to start as root, which is the only user in many containers.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)

INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
DENO_TEST := cd js && $(BIN)/deno test --quiet --frozen-lockfile src
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup -q

.PHONY: demo quick test lint bundle watch bench validity gallery site api pictures
.PHONY: hosts wheel oldest newest windows

demo: .venv/.demo bundle
	$(BIN)/jupyter lab notebooks/quickstart.ipynb --ip=127.0.0.1 $(AS_ROOT) \
		--LabApp.default_url=/lab/tree/quickstart.ipynb

quick: lint
	$(DENO_TEST)
	$(PYTEST) -m "not browser and not java and not slow"

test: lint
	$(BIN)/python scripts/install_test_tools.py chromium java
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
	$(BIN)/python scripts/install_test_tools.py browsers
	xvfb-run --auto-servernum $(BIN)/pytest -n 2 -q tests/browser/more_hosts

wheel: .venv/.demo
	$(BIN)/uv build --quiet --wheel --clear

oldest: wheel
	$(BIN)/python scripts/install_test_tools.py chromium
	$(BIN)/python scripts/test_installed.py oldest

newest: wheel
	$(BIN)/python scripts/test_installed.py newest

windows: wheel
	$(BIN)/python scripts/install_test_tools.py wine
	$(BIN)/python scripts/test_installed.py windows

.venv/bin/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==0.13.15

.venv/.demo: pyproject.toml | .venv/bin/uv
	$(INSTALL) --editable ".[demo]" hatchling deno==2.9.8
	touch $@

.venv/.dev: .venv/.demo
	$(INSTALL) --requirements pyproject.toml --extra dev
	touch $@

.venv/.hosts: .venv/.dev
	$(INSTALL) --requirements pyproject.toml --extra hosts
	touch $@

# Each target installs its own tools. CI asks for them early, while the packages install.
.venv/.tools: | .venv/bin/uv
	$(BIN)/python scripts/install_test_tools.py java browsers wine
	touch $@
