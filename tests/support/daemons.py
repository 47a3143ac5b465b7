"""Real daemons and the real CLI, for tests."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from functools import cache

import cv2
import numpy as np
import pytest

from showtell.learner import media
from showtell.tools.cli.main import main
from showtell.tools.client import ShowtellError
from showtell.tools.launch import PrivateDaemon

from . import ROOT

os.environ["OPENBLAS_NUM_THREADS"] = "1"
# The fork server preloads before it takes our sys.path.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")]))
if "SHOWTELL_TEST_OUTPUTS" not in os.environ:  # see `preloaded`; other processes of this run inherit it
    _outputs = tempfile.TemporaryDirectory(prefix="showtell-outputs-", ignore_cleanup_errors=True)
    os.environ["SHOWTELL_TEST_OUTPUTS"] = _outputs.name
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["support.preloaded", "support.daemons"])


def private_daemon(state=None, **config):
    return ForkedDaemon(state, **{"threads": 1, **config})


def plain_daemon(state=None, **config):
    """With an engine that costs nothing, and started from a process that has already imported the daemon."""
    return ForkedDaemon(state, **{"threads": 1, "engine": "support.cheap:ByColourAlone", **config})


class ForkedDaemon(PrivateDaemon):
    def spawn(self, under, env):
        process = FORKS.Process(target=_serve, args=(self.command()[3:], self.log_file), daemon=True)
        process.start()
        return _Forked(process)


class _Forked:
    """As much of Popen as a PrivateDaemon uses."""

    def __init__(self, process):
        self._process, self.pid, self.kill = process, process.pid, process.kill

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            if self.poll() is None:
                os.kill(self.pid, number)

    def wait(self, timeout):
        self._process.join(timeout)
        return self.poll()


def _serve(arguments, log):
    with log.open("ab") as file:
        os.dup2(file.fileno(), 2)
    sys.exit(main(arguments))


def showtell(daemon, *arguments, input=""):
    """Run the CLI against a daemon."""
    command = [sys.executable, "-m", "showtell.tools.cli", *map(str, arguments)]
    env = {**os.environ, "SHOWTELL_SOCKET": str(daemon.socket)}
    return subprocess.run(command, input=input, capture_output=True, text=True, env=env, cwd=daemon.folder, timeout=120)


@contextmanager
def refused(code, saying=""):
    with pytest.raises(ShowtellError) as caught:
        yield
    assert (caught.value.code, saying in caught.value.message) == (code, True), caught.value.message


@cache
def photo(thing, seed=0, **how):
    """A PNG of the mock table with one drawn thing on it."""
    from showtell.hal.mock import World

    world = World(seed)
    world.place(thing, **how)
    return media.png(world.render())


def spoken(word, voice=0):
    """A FLAC of one of the mock's words."""
    from showtell.hal.mock import World

    return media.flac(media.resample(*World.voice(word, voice)))


def lexicon(robot):
    """All that a person can see of the vocabulary."""
    return {word["id"]: (word["name"], word["aliases"], word["lessons"]) for word in robot.words()["words"]}


def swatch(number):
    """A small PNG of a disc whose colour follows from the number."""
    picture = np.full((48, 48, 3), 255, np.uint8)
    return media.png(cv2.circle(picture, (24, 24), 14, [number // 4**place % 4 * 60 for place in range(3)], -1))


def speckles(seed):
    """A small PNG whose bytes are like no other's."""
    return media.png(np.random.default_rng(seed).integers(0, 256, (24, 24, 3), np.uint8))


def trace_of(robot, lesson, kind="picture"):
    """Bytes by which a lesson can be found in a file."""
    file = robot.fetch(f"/v1/lessons/{lesson}/{kind}")
    return file[len(file) // 2 :][:24]


def on_disk(daemon):
    """Every byte of the state folder."""
    contents = []
    for path in daemon.state.rglob("*"):
        with suppress(FileNotFoundError, IsADirectoryError):  # a snapshot may be under way
            contents.append(path.read_bytes())
    return b"".join(contents)
