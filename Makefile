PYTHON ?= python3
BIN := .venv/bin

export DAGSTER_DISABLE_TELEMETRY := 1

.PHONY: demo ui test lint docs

demo: .venv/demo.installed
	$(BIN)/python -m examples.flights.demo

ui: .venv/demo.installed
	mkdir -p .demo && cp examples/flights/dagster.yaml .demo/
	DAGSTER_HOME="$(CURDIR)/.demo" $(BIN)/dagster dev --workspace workspace.yaml --host 127.0.0.1

test: .venv/dev.installed
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev.installed
	$(BIN)/python -m dq_checks.report.reference > docs/reference.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
