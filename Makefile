PYTHON ?= python3
BIN := .venv/bin
LOWEST := build/lowest
TESTS ?= -n auto --maxprocesses 8
# Compiles the kernels once, so that not every test worker does.
WARM_UP := certcheck learn cases/iris.csv --gamma 0.1 --nu 0.5 --delta 1 --intercept > /dev/null

.PHONY: demo formal test test-lowest lint bench

demo: .venv/.core
	@mkdir -p build
	$(BIN)/certcheck opt cases/iris.csv --gamma 0.03 --intercept --certificate build/iris.cert
	$(BIN)/certcheck certify cases/iris.csv --model cases/iris-model.json --gamma 0.03 --intercept --delta 0.5
	$(BIN)/certcheck verify build/iris.cert --data cases/iris.csv

# The verified checker and its proof. It needs Lean; see docs/formal.md.
formal:
	@command -v lake > /dev/null || { echo "Lean's lake is not on PATH; docs/formal.md says how to install it" >&2; exit 1; }
	cd formal && lake build

test: .venv/.all
	$(BIN)/$(WARM_UP)
	$(BIN)/python -m pytest -q $(TESTS)

# The tests again, in an environment of their own with the lowest versions that pyproject.toml allows.
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install -q --python $(LOWEST) --resolution lowest-direct -e ".[all,test]"
	$(LOWEST)/bin/$(WARM_UP)
	$(LOWEST)/bin/python -m pytest -q $(TESTS)

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.all
	$(BIN)/python -m benchmarks.race

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/.all: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[all,dev]"
	@touch $@ .venv/.core
