import pytest

from . import STRESS

stress_only = pytest.mark.skipif(not STRESS, reason="it is long, so only `make stress` runs it")
