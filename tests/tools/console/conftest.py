from contextlib import ExitStack

import pytest

from showtell.hal.mock import World
from support.browsers import film, launched, serving, visiting


@pytest.fixture
def console():
    return lambda daemon: serving("--socket", daemon.socket, "console")


@pytest.fixture(scope="module")
def fakes(tmp_path_factory):
    """The folder of the files that the browser's microphone and camera play."""
    folder = tmp_path_factory.mktemp("fakes")
    film(folder / "camera.y4m", World().render())
    return folder


@pytest.fixture(scope="module")
def browser(fakes):
    with launched(fakes / "microphone.wav", fakes / "camera.y4m") as started:
        yield started


@pytest.fixture
def visit(plain, console, browser):
    """Opens the console of the `plain` daemon."""
    with ExitStack() as stack:
        yield lambda **size: stack.enter_context(visiting(browser, stack.enter_context(console(plain)), **size))
