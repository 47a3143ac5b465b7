# Every target installs what it needs: Debian packages (with sudo, and only if missing), .venv and the models.
BIN := .venv/bin
DATA ?= $(or $(SHOWTELL_DATA),../shared/data)
SCRATCH := /var/tmp/showtell-fit
FIT := $(BIN)/python -m showtell.tools.fit
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt
TEST_PACKAGES := chromium espeak-ng flite fonts-dejavu-core libasound2-plugins libdc1394-dev libfaketime pulseaudio \
	pulseaudio-utils strace systemd

# Container images often set this. uv compiles nothing, so every daemon and command would compile its libraries again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo laptop test test-long packages peers install-test lint bench fit papers sim stress vm-test models

demo: .venv/core
	$(BIN)/showtell demo

laptop: .venv/core
	$(BIN)/showtell laptop

# Two workers for each of two cores, as many tests wait for a daemon or a browser.
test: packages models
	$(BIN)/pytest -q -n 4 --dist loadgroup -m 'not long'

test-long: packages models
	$(BIN)/pytest -q -n 4 --dist loadgroup -m long

peers: packages models
	.ci/apt gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-base gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly python3-gi
	.ci/apt firefox-esr libosmesa6
	SHOWTELL_PEERS=1 .ci/ros kilted $(BIN)/pytest -q -s tests/peers
	SHOWTELL_PEERS=1 .ci/ros jazzy $(BIN)/pytest -q tests/peers/test_ros.py
	SHOWTELL_PEERS=1 SHOWTELL_BROWSER=firefox $(BIN)/pytest -q tests/tools/console tests/peers/test_console_*.py

# The recipes, from the wheel, as pip would install it today.
install-test: packages models
	SHOWTELL_PEERS=1 .ci/ros kilted .ci/install tests/scenarios/test_recipes.py tests/peers/test_ros.py::test_the_recipe

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check --quiet
	.ci/mypy

bench: packages models
	$(INSTALL) --editable '.[bench]'
	# local-wake needs numba, which needs an older numpy than ours.
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target .venv/numba 'numba>=0.68'
	PYTHONPATH=.venv/numba $(BIN)/showtell bench --data $(DATA)

# The weights and thresholds that ship, from nothing.
fit: packages models
	$(INSTALL) --editable '.[fit]'
	rm -rf $(SCRATCH)
	$(FIT).masks $(DATA) $(SCRATCH)/masks
	$(FIT).naming $(DATA) $(SCRATCH)/naming
	$(FIT).finding $(DATA)
	$(FIT).voices
	$(FIT).replies
	$(FIT).words $(DATA) $(SCRATCH)/words
	$(FIT).vtln $(DATA)
	$(FIT).hearing $(DATA)

papers: .venv/core models
	SHOWTELL=$(BIN)/showtell sh tools/evaluate/papers.sh $(DATA) reports

sim: packages models
	SHOWTELL_DATA=$(DATA) PYTHONPATH=tests $(BIN)/python -m sim

# It needs root, for debootstrap. ACCEL=kvm is quicker where it works.
vm-test: packages
	.ci/apt debootstrap e2fsprogs qemu-system-x86
	PYTHONPATH=tests $(BIN)/python -m vm $(or $(VM),/var/tmp/showtell-vm)

# The stress tests, and at full size all that CI runs only a part of. SHARE=0.1 runs a tenth of each trial.
stress: packages models
	SHOWTELL_STRESS=$(or $(SHARE),1) $(BIN)/pytest -q -s --timeout 0 $$(grep -rlE 'scale\(' tests/daemon tests/learner tests/scenarios --include 'test_*.py') tests/stress

models: .venv/core
	$(BIN)/showtell models

# uv finds the Python that .python-version names, or fetches it.
$(BIN)/uv: .python-version
	python3 -c 'import ensurepip' 2>/dev/null || .ci/apt python3-venv
	first=$$(mktemp -d) && python3 -m venv $$first && $$first/bin/pip install --quiet uv \
		&& $$first/bin/uv venv --quiet --clear --no-project .venv && cp $$first/bin/uv $@ && rm -r $$first

# pocketsphinx is built from source. python3-dev is for a system whose own Python is the one used.
.venv/core: pyproject.toml constraints.txt $(BIN)/uv
	.ci/apt build-essential python3-dev
	$(INSTALL) --editable .
	touch $@

# PyAudio and systemd-python are built from source.
.venv/dev: .venv/core
	.ci/apt libsystemd-dev pkg-config portaudio19-dev
	$(INSTALL) --editable '.[dev,robot]'
	touch $@

packages: .venv/dev
	.ci/apt $(TEST_PACKAGES)
