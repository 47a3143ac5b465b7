"""Real daemons and the real CLI, for tests."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from showtell.learner import media
from showtell.tools.client import ShowtellError
from showtell.tools.launch import PrivateDaemon


def private_daemon(state=None, **config):
    return PrivateDaemon(state, **{"threads": 1, **config})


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
