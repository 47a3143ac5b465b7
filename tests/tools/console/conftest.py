import subprocess
import sys
from contextlib import contextmanager

import pytest


@pytest.fixture
def console():
    """Gives the link of a real `showtell console` for a daemon."""

    @contextmanager
    def started(daemon):
        command = [sys.executable, "-m", "showtell.tools.cli", "--socket", daemon.socket, "console", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process.stdout.readline().strip()
            finally:
                process.terminate()

    return started
