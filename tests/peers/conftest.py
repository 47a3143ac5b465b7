"""Tests against other people's programs, which are slow or large: `make peers` installs them and runs these."""

import os

collect_ignore_glob = [] if os.environ.get("SHOWTELL_PEERS") else ["test_*.py"]
