"""Give a word a typed name, or another one.

showtell rename cup mug
showtell rename --word 3 mug
"""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="[WORD] NAME", help="the word's typed name, then its new one")
    parser.add_argument("--word", type=int, metavar="ID", help="the word by its id, instead of WORD")


def run(args: argparse.Namespace) -> int:
    if len(args.names) > 2:
        args.parser.error("put quotes around a name that has spaces")
    word = common.one_word(args, args.names[0] if len(args.names) == 2 else None, args.word)
    return common.call(args, lambda robot: robot.rename(word, args.names[-1]), common.changed)
