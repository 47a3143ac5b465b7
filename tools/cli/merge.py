"""Make two words one. The second keeps its id and name, and the first's name goes on working.

showtell merge mug cup
showtell merge --word 7 cup
showtell merge --word 7 --into-word 3
"""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="WORD", help="typed names: the word that goes, then the one that stays"
    )
    parser.add_argument(
        "--word", type=int, action="append", default=[], metavar="ID", help="a word by its id; comes first"
    )
    parser.add_argument("--into-word", type=int, metavar="ID", help="the word that stays, by its id")


def run(args: argparse.Namespace) -> int:
    words = [*args.word, *args.names, *([] if args.into_word is None else [args.into_word])]
    if len(words) != 2:
        args.parser.error("give exactly two words")
    return common.call(args, lambda robot: robot.merge(*words), common.changed)
