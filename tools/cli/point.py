"""Point at a thing, chosen by its typed or spoken name or by its place. Ctrl-C halts the arm."""

import argparse
import sys

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..client import Client, Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_naming(parser)
    common.add_target(parser)


def run(args: argparse.Namespace) -> int:
    return move(args, lambda robot, which: robot.point(**which), lambda reply: f"Pointed at {thing(reply)}.")


def move(args: argparse.Namespace, request: Callable[[Client, Reply], Reply], sentence: Callable[[Reply], str]) -> int:
    """Ask for a move to the thing that the arguments name. A miss is a failure."""
    if args.at is None and args.object is None:
        common.prompt_if_listening(args)
    reply: Reply = {}

    def send(robot: Client) -> Reply:
        reply.update(request(robot, common.fields(args, "name", "word", "audio", "at", "object")))
        return reply

    try:
        common.call(args, send, lambda _: _choice(reply) + sentence(reply))
    except KeyboardInterrupt:  # the daemon halts the arm when the connection closes
        print("\nIf this move had begun, the arm is halted until `showtell arm resume`.", file=sys.stderr)
        raise
    return 0 if reply["done"] else 1


def thing(reply: Reply) -> str:
    where = common.place(reply["sighting"])
    return f"{common.label(reply['word'])} ({where}, {reply['confidence']:.0%} sure)" if reply["word"] else where


def _choice(reply: Reply) -> str:
    if reply["matches"] < 2:
        return ""
    return f"{reply['matches']} things might be {common.label(reply['word'])}; I took the one I am surest of.\n"
