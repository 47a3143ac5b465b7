"""A user who types the docs' blocks, with the `showtell` that is installed beside this Python."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from showtell.tools.client import Client

from .docs import examples
from .waiting import wait_until


class Terminal:
    def __init__(self, folder, socket, stack):
        self.robot, self._stack = Client(socket), stack
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        env = {**os.environ, "PATH": path, "SHOWTELL_SOCKET": str(socket), "XDG_STATE_HOME": str(folder)}
        self._where = {"cwd": folder, "env": env, "text": True}

    def run(self, block):
        return subprocess.check_output(["sh", "-ec", block], **self._where)

    def python(self, block):
        return subprocess.check_output([sys.executable, "-c", block], timeout=120, **self._where)

    def start(self, block):
        process = self._stack.enter_context(subprocess.Popen(["sh", "-ec", block], process_group=0, **self._where))
        self._stack.callback(_end, process)

    def serve(self):
        """The recipes' daemon."""
        self.start(examples("recipes.md", "sh", "A phone as the camera")[0])
        self.robot.wait(200)

    def await_camera(self):
        wait_until(lambda: time.sleep(0.2) or self.robot.status()["devices"]["camera"]["state"] == "ready", 120)


def _end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def terminal(folder):
    with tempfile.TemporaryDirectory() as short, ExitStack() as stack:  # a socket's path has a limit
        yield Terminal(folder, Path(short) / "socket", stack)
