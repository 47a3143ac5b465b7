"""Give a word a typed name, or another one.

showtell rename cup mug
showtell rename --word 3 mug
showtell rename --word 3 --accept
"""

import argparse

from . import common

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..client import Client, Reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="[WORD] NAME", help="the word's typed name, then its new one")
    parser.add_argument("--word", type=int, metavar="ID", help="the word by its id, instead of WORD")
    parser.add_argument("--accept", action="store_true", help="with --word: take the spelling that `words` guesses")


def run(args: argparse.Namespace) -> int:
    def accept(robot: Client) -> Reply:
        guess = next((word["guess"] for word in robot.words()["words"] if word["id"] == args.word), None)
        if not guess:
            args.parser.error(f"word {args.word} has no guessed spelling; see `showtell words`, or type its name")
        return robot.rename(args.word, str(guess))

    if args.accept:
        if args.names or args.word is None:
            args.parser.error("--accept takes --word ID and no name")
        return common.call(args, accept, common.changed)
    if not args.names:
        args.parser.error("give the new name")
    if len(args.names) > 2:
        args.parser.error("put quotes around a name that has spaces")
    word = common.one_word(args, args.names[0] if len(args.names) == 2 else None, args.word)
    return common.call(args, lambda robot: robot.rename(word, args.names[-1]), common.changed)
