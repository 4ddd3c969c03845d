PYTHON ?= python3
CORES ?= all
# auto builds llama.cpp with CUDA when an NVIDIA driver answers; or say yes or no.
CUDA ?= auto

BIN := .venv/bin
SNAKEMAKE := $(BIN)/snakemake
# A file's tests share costly fixtures, so each file stays in one process.
# Its threads must not spin while the other process needs the core.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive \
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo paper report rebuild env test test-device test-ci test-all lint

demo: .venv/inference
	$(SNAKEMAKE) all --cores $(CORES) --resources gpu=1 --config study=demo

paper: .venv/inference
	$(SNAKEMAKE) all --cores $(CORES) --resources gpu=1 --config study=paper

# The reference study's report, from its shipped record: no compiler and no weights.
report: .venv/analysis
	$(BIN)/silica step restore data/reference.crate.zip
	$(SNAKEMAKE) all --cores $(CORES) --config study=reference inference=false

# Every table and figure from an archived record, with no compiler and no weights.
INTO ?= review
rebuild: .venv/analysis
	@test -n "$(ARCHIVE)" || { echo "say which: make rebuild ARCHIVE=STUDY.crate.zip"; exit 1; }
	$(BIN)/silica unpack "$(ARCHIVE)" "$(INTO)"
	$(SNAKEMAKE) all --cores $(CORES) --directory "$(INTO)"

# Always looks at the machine again, so that a new driver or `CUDA=` takes effect.
env: .venv/development
	$(BIN)/pip install --quiet -r envs/inference.txt
	$(BIN)/silica step install-llama --cuda $(CUDA)
	@touch .venv/inference

test: .venv/inference
	$(PYTEST) -m "not slow and not device"

# On llama.cpp's RPC backend, which is compiled on first use. It needs no GPU.
test-device: .venv/inference
	$(PYTEST) -m "device and not slow"

# Both of those in one call, which keeps both processes busy and converts the weights less often.
test-ci: .venv/inference
	$(PYTEST) -m "not slow"

test-all: .venv/inference
	$(PYTEST)

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(SNAKEMAKE) --lint

.venv/analysis: envs/analysis.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r envs/analysis.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

.venv/development: .venv/analysis envs/development.txt
	$(BIN)/pip install --quiet -r envs/development.txt
	@touch $@

.venv/inference: envs/inference.txt envs/llama-cpp.txt | .venv/development
	@$(MAKE) --no-print-directory env
