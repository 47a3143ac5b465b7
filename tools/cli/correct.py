"""Give the right name after a wrong answer, even if the thing has gone by now.

It corrects your latest `ask`, or else the thing that --object, --at or --box picks.
Correcting that again replaces the first correction.
"""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_naming(parser, listen=True)
    parser.add_argument("--question", type=int, metavar="ID", help="an earlier question, instead of your latest")
    common.add_target(parser)
    common.add_pointing(parser)
    parser.add_argument("--no", action="store_true", help="the answer was wrong, and you offer no name")


def run(args: argparse.Namespace) -> int:
    if not args.no:
        common.prompt_if_listening(args)
    given = common.fields(args, "name", "word", "audio", "listen", "question", "object", "no", *common.POINTING)
    return common.call(args, lambda robot: robot.correct(**given), _sentences)


def _sentences(reply: Reply) -> str:
    question = f"question {reply['question']}, about " if reply["question"] else ""
    return f"Corrected {question}{common.place(reply['sighting'])}.\n{common.taught(reply)}"
