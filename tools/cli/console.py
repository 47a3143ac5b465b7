"""Serve the teaching console on this machine's loopback address, and print its secret link.

For a robot with no screen, run it through ssh, and open the link on your own computer:

  ssh -t -L 7469:127.0.0.1:7469 ROBOT showtell console
"""

import argparse
import json
import sys

from ..client import Client

PORT = 7469


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=PORT, metavar="N", help=f"{PORT} unless given; 0 is any free port")


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.port < 2**16:
        args.parser.error("the port must be from 0 to 65535")
    client = Client(args.socket)
    client.open("GET", "/v1/status").close()  # the page can wait for a daemon that is starting, but there must be one

    from ..console.server import Console

    console = Console(client.socket, args.port)
    print(json.dumps({"url": console.link}) if args.json else console.link, flush=True)
    if not args.json:
        tunnel = f"ssh -L {console.port}:127.0.0.1:{console.port} ROBOT"
        print(f"Open that link, and keep it secret: it controls the {'mock ' * client.is_mock}robot.", file=sys.stderr)
        print(f"From another computer, first run `{tunnel}`. Ctrl-C ends the console.", file=sys.stderr)
    console.run()
    return 0
