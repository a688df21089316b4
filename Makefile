PYTHON ?= python$(shell cat .python-version)
CORES ?= all
BIN := .venv/bin
INSTALLED := .venv/installed
READY := .venv/ready

.PHONY: setup demo test test-cluster fuzz lint peers format bench constraints

setup: $(READY)

# compileall is faster than pip, as it uses every core. Some libraries hold files for other Pythons.
$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	-$(BIN)/python -m compileall -qq -j 0 .venv/lib scripts/snplearn
	touch $@

$(READY): $(INSTALLED)
	$(BIN)/python -m snplearn.workflow.warm_up
	touch $@
	@echo "snplearn is ready. Put it on your path with: source $(BIN)/activate"

# The R packages that Debian lacks. Tests use the first, and benchmarks both.
peers: .venv/r-skat .venv/r-bigsnpr
.venv/r-%: | $(INSTALLED)
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge r-$*

demo: $(READY)
	$(BIN)/snplearn run --demo --directory demo --cores $(CORES)

test: lint $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup -ra --ignore tests/cluster

# As root, with Debian's slurm-wlm, munge and iproute2. The cluster lives in its own namespaces.
test-cluster: $(READY)
	unshare --net --uts --mount $(BIN)/pytest tests/cluster -ra

SECONDS ?= 600
fuzz: $(READY)
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=bench/checked $(BIN)/python tests/fuzz_scanner.py $(SECONDS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/snakefmt Snakefile rules
	$(BIN)/python -m snplearn.workflow.reference 

# `make bench ONLY="import fisher"` runs some of them.
bench: $(READY)
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(ONLY)

# Pin what is installed now, but for what torch brings on some machines only.
constraints:
	$(BIN)/pip freeze --exclude-editable | grep -Ev '^(cuda|nvidia|triton)' > constraints.txt
