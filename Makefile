PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/.core
	@mkdir -p build
	$(BIN)/certcheck opt cases/iris.csv --gamma 0.03 --intercept --certificate build/iris.cert
	$(BIN)/certcheck certify cases/iris.csv --model cases/iris-model.json --gamma 0.03 --intercept --delta 0.5
	$(BIN)/certcheck verify build/iris.cert --data cases/iris.csv

test: .venv/.all
	@# Compiled once here, and not by every worker.
	$(BIN)/certcheck learn cases/iris.csv --gamma 0.1 --nu 0.5 --delta 1 --intercept > /dev/null
	$(BIN)/python -m pytest -q -n auto --maxprocesses 8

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
