"""The `showtell` command. Only the chosen command's module is imported, so that it starts fast."""

import argparse
import json
import os
import sys

from ...learner.errors import Refused
from ..transport import NoDaemon, ShowtellError

FAILED, USAGE, NO_DAEMON, INTERRUPTED = 1, 2, 3, 130

COMMANDS = {
    "start here": {
        "laptop": "teach it with this computer's webcam and microphone",
        "demo": "teach a simulated robot, and see what it learns",
        "models": "download and build the picture and speech encoders",
        "serve": "run the daemon",
        "console": "teach from a web page",
    },
    "show and tell": {
        "look": "list the things in view, with their names",
        "teach": "name a thing, by typing or by voice",
        "ask": "ask what a thing is called",
        "correct": "give the right name after a wrong answer",
        "outline": "show what would be learned, learning nothing",
        "find": "look for a thing by its name",
        "hear": "say which word was spoken, learning nothing",
        "table": "record the empty table, and the region to watch",
        "hands-free": "name, learn and find things with no commands",
        "watch": "follow what happens, as it happens",
    },
    "with other programs": {
        "feed": "be the camera: from a phone, an IP camera, a video or a Pi's camera",
        "ros": "be a ROS 2 node",
    },
    "the arm": {
        "calibrate": "map the camera's picture to the arm's table",
        "point": "point at a thing",
        "pick": "fetch a thing",
        "stop": "halt the arm at once",
        "arm": "resume, park or release the arm",
    },
    "the vocabulary": {
        "words": "list the words",
        "review": "show how well each word is known, and what to teach next",
        "rename": "give a word a typed name, or another one",
        "merge": "make two words one",
        "move": "put a lesson under another word",
        "forget": "drop a word or a lesson",
        "undo": "take back the last lesson or mending",
        "redo": "make again what undo took back",
        "export": "write every lesson to a zip file",
        "import": "add the lessons of another robot's export",
        "snapshot": "keep a copy of all lessons, or list the copies",
        "restore": "go back to a snapshot",
    },
    "checking and measuring": {
        "status": "show the daemon's state and devices",
        "doctor": "check devices, permissions and models, and give cures",
        "check-driver": "check a driver of your own against its device",
        "mock": "put things on the simulated table, speak, pull cables",
        "evaluate": "measure an engine with a simulated teacher",
        "bench": "compare showtell with its peers",
    },
}
SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


class Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=100, max_help_position=28)  # asking the terminal would import shutil


def main(argv: list[str] | None = None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    try:
        code = args.module.run(args)
        sys.stdout.flush()
        return code
    except (ShowtellError, Refused) as error:
        return _fail(args, error.code, error.message, getattr(error, "reply", None), isinstance(error, NoDaemon))
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    except OSError as error:
        return _fail(args, "bad_file", f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return INTERRUPTED


def _fail(args: argparse.Namespace, code: str, message: str, reply: object = None, no_daemon: bool = False) -> int:
    if args.json:
        print(json.dumps(reply or {"error": {"code": code, "message": message}}))
    from .common import printable

    print(f"showtell: {printable(message)}", file=sys.stderr)
    return NO_DAEMON if no_daemon else FAILED


def _parse(argv: list[str]) -> argparse.Namespace:
    listing = "".join(
        f"\n{title}:\n" + "".join(f"  {name:12}{summary}\n" for name, summary in group.items())
        for title, group in COMMANDS.items()
    )
    top = argparse.ArgumentParser(
        "showtell",
        usage="showtell [--socket PATH] [--json] COMMAND ...",
        description="Show a robot a thing and tell it the name.\n" + listing,
        epilog="`showtell COMMAND --help` says more. Exit: 0 done, 1 refused or failed, 2 usage, 3 no daemon.",
        formatter_class=Formatter,
    )
    _common(top, socket=None, as_json=False)
    top.add_argument("--version", action="store_true", help="print the version")
    top.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = top.parse_args(argv)
    if args.version:
        from importlib.metadata import version

        print(f"showtell {version('showtell')}")
        top.exit()
    if not args.rest:
        top.print_help(sys.stderr)
        top.exit(USAGE)
    name, *rest = args.rest
    if name not in SUMMARIES:
        from difflib import get_close_matches

        hint = "".join(f'did you mean "{close}"? ' for close in get_close_matches(name, SUMMARIES, 1))
        top.error(f'there is no command "{name}"; {hint}`showtell --help` lists them')
    module_name = f"{__package__}.{'import_' if name == 'import' else name.replace('-', '_')}"
    __import__(module_name)
    args.module = sys.modules[module_name]
    args.parser = CommandParser(f"showtell {name}", description=args.module.__doc__, formatter_class=Formatter)
    args.module.arguments(args.parser)
    return args.parser.parse_args(rest, args)


def _common(parser: argparse.ArgumentParser, socket: object, as_json: object) -> None:
    """These may stand before the command or after it, and after its own subcommand."""
    group = parser.add_argument_group("for every command")
    group.add_argument("--socket", metavar="PATH", default=socket, help="the daemon's socket; also $SHOWTELL_SOCKET")
    group.add_argument("--json", action="store_true", default=as_json, help="print the reply as JSON")


class CommandParser(argparse.ArgumentParser):
    """argparse makes a subcommand's parser of the same class."""

    def __init__(self, prog: str, **options: object) -> None:
        super().__init__(prog, **options)  # type: ignore[arg-type]
        _common(self, socket=argparse.SUPPRESS, as_json=argparse.SUPPRESS)
