"""List the words. One with no typed name shows a guess at its spelling, which `rename --accept` takes."""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lessons", action="store_true", help="list each word's lessons by id")


def run(args: argparse.Namespace) -> int:
    def line(word: Reply) -> str:
        name = word["name"] or (f"{word['guess']}? (a guess)" if word.get("guess") else f"/{word['phonemes'] or '?'}/")
        aliases = f" (also {', '.join(word['aliases'])})" if word["aliases"] else ""
        ids = ": " + " ".join(map(str, word["lessons"])) if args.lessons else ""
        if denied := word.get("counterexamples"):
            ids += (
                f"; {common.count(len(denied), 'counter-example')}" + f": {' '.join(map(str, denied))}" * args.lessons
            )
        return f"{word['id']:>5}  {name + aliases:24} {common.count(len(word['lessons']), 'lesson')}{ids}"

    def sentences(reply: Reply) -> str:
        return "\n".join(map(line, reply["words"])) or "I know no words yet. Start with `showtell teach`."

    return common.call(args, lambda robot: robot.words(), sentences)
