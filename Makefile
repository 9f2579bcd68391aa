PYTHON ?= python3
BIN := .venv/bin

export DAGSTER_DISABLE_TELEMETRY := 1
export SODA_CORE_TELEMETRY_ENABLED := false

.PHONY: demo ui test lint docs bench

demo: .venv/demo.installed
	$(BIN)/python -m examples.flights.demo

ui: .venv/demo.installed
	mkdir -p .demo && cp examples/flights/dagster.yaml .demo/
	DAGSTER_HOME="$(CURDIR)/.demo" $(BIN)/dagster dev --workspace workspace.yaml --host 127.0.0.1

test: .venv/dev.installed
	$(BIN)/pytest -q -rsfE -n auto --dist loadgroup

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev.installed
	$(BIN)/python -m dq_checks.report.reference > docs/reference.md
	$(BIN)/python tests/support_table.py

# Soda gets an environment without dbt, whose pins it does not share. ONLY picks benchmarks by name.
bench: .bench/venv/installed
	.bench/venv/bin/python -m benchmarks $(ONLY)

.bench/venv/installed: pyproject.toml
	$(PYTHON) -m venv .bench/venv
	.bench/venv/bin/pip install --quiet --editable ".[bench,demo]"
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/%.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
