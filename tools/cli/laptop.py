"""Try showtell with no robot: open the console on this computer's webcam and microphone. Ctrl-C ends it.

The browser is the camera, and its pictures go only to a daemon on this computer. The lessons are kept for next time.
While it runs, the other commands work too.
"""

import argparse
import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...learner.errors import Refused
from ..client import Client
from ..transport import NoDaemon, user_socket
from . import console

DEVICES: dict[str, Any] = {
    "camera": {"driver": "feed"},
    "microphone": {"driver": "none"},
    "speaker": {"driver": "none"},
}


def arguments(parser: argparse.ArgumentParser) -> None:
    console.arguments(parser)
    parser.add_argument("--state", metavar="DIR", help="where the lessons are kept (~/.local/state/showtell/laptop)")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: argparse.Namespace) -> int:
    from ...daemon.runtime.config import state_home
    from ..launch import PrivateDaemon
    from ..models import fetch_models

    socket = Path(args.socket or os.environ.get("SHOWTELL_SOCKET") or user_socket()).absolute()
    state = Path(args.state).absolute() if args.state else state_home() / "laptop"
    with suppress(NoDaemon):
        Client(socket).open("GET", "/v1/status").close()
        cure = "stop it, open its own page with `showtell console`, or choose another --socket"
        raise Refused("in_use", f"another showtell is listening on {socket}; {cure}")
    server = console.listen(args, str(socket))
    fetch_models()
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that the daemon ends with its terminal
        signal.signal(number, lambda *_: sys.exit(0))
    with PrivateDaemon(state, mock=False, socket=socket, **DEVICES):
        link = f"{server.link}?camera=browser"
        console.announce(args, link, server.port, f"The lessons are kept in {state}. Open that link if no page appears")
        # With no screen, Python would start a text browser in this terminal.
        has_screen = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        if has_screen and not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[server.single_use(link)], daemon=True).start()
        server.run()
    return 0
