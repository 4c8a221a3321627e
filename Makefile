PYTHON ?= python3
VENV := .venv
PEERS := .venv-peers
PEER_PYTHON ?= $(PEERS)/bin/python
BENCHMARKS := engine large dense readers pairs groups collection clicks drags pages
# One process a core, so each keeps to one BLAS thread. A file's tests stay together and share its server.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(VENV)/bin/pytest --numprocesses auto --dist loadfile

.PHONY: run test test-quick lint bench

run: $(VENV)/run.installed
	$(VENV)/bin/emp

test: $(VENV)/test.installed
	$(PYTEST)

test-quick: $(VENV)/test.installed
	$(PYTEST) --ignore tests/browser

lint: $(VENV)/test.installed
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# EMP_DATA_DIR is the folder of collections; see docs/benchmarks.md.
bench: $(VENV)/test.installed $(if $(filter $(PEERS)/%,$(PEER_PYTHON)),$(PEERS)/installed)
	for name in $(BENCHMARKS); do $(VENV)/bin/python -m benchmarks.$$name || exit 1; done
	for name in peers matching modules; do $(VENV)/bin/python -m benchmarks.$$name --python $(PEER_PYTHON) || exit 1; done

$(VENV)/bin/python $(PEERS)/bin/python:
	$(PYTHON) -m venv $(@:/bin/python=)

$(VENV)/run.installed: pyproject.toml requirements.txt | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --prefer-binary --editable ".[chem,formats]"
	touch $@

$(VENV)/test.installed: pyproject.toml requirements.txt | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --prefer-binary --editable ".[chem,cluster,dev,formats]"
	touch $@ $(VENV)/run.installed

$(PEERS)/installed: benchmarks/peer-requirements.txt | $(PEERS)/bin/python
	$(PEERS)/bin/python -m pip install --prefer-binary -r $<
	touch $@
