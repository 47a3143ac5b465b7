"""Serve the teaching console on this machine's loopback address, and print its secret link.

For a robot with no screen, run it through ssh, and open the link on your own computer:

  ssh -t -L 7469:127.0.0.1:7469 ROBOT showtell console
"""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from ..client import Client

if TYPE_CHECKING:
    from ..console.server import Console

PORT = 7469


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, metavar="N", help=f"{PORT} unless given; 0 is any free port")


def run(args: argparse.Namespace) -> int:
    client = Client(args.socket)
    server = listen(args, client.socket)
    client.open("GET", "/v1/status").close()  # the page can wait for a daemon that is starting, but there must be one
    advice = f"Open that link, and keep it secret: it controls the {'mock ' * client.is_mock}robot"
    announce(args, server.link, server.port, advice)
    server.run()
    return 0


def listen(args: argparse.Namespace, daemon_socket: str) -> Console:
    if not 0 <= args.port < 2**16:
        args.parser.error("the port must be from 0 to 65535")
    from ..console.server import Console

    return Console(daemon_socket, args.port)


def announce(args: argparse.Namespace, link: str, port: int, advice: str) -> None:
    print(json.dumps({"url": link}) if args.json else link, flush=True)
    if not args.json:
        tunnel = f"ssh -L {port}:127.0.0.1:{port} THIS-COMPUTER"
        print(f"{advice}.\nFrom another computer, first run `{tunnel}`. Ctrl-C ends it.", file=sys.stderr)
