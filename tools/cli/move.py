"""Put a lesson under another word, where the robot will leave it. `showtell words --lessons` lists the ids."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", type=int, metavar="LESSON", help="the lesson's id")
    common.add_word(parser, "the typed name to put it under; a new name starts a word")
    parser.add_argument("--new", action="store_true", help="start a word with no typed name")


def run(args: argparse.Namespace) -> int:
    if args.new and (args.name, args.word) != (None, None):
        args.parser.error("give a word or --new, not both")
    word = None if args.new else common.one_word(args, args.name, args.word)
    return common.call(args, lambda robot: robot.move(args.lesson, word), common.changed)
