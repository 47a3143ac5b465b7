"""Look for a thing by its typed or spoken name."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_naming(parser)
    common.add_image(parser)


def run(args: argparse.Namespace) -> int:
    common.prompt_if_listening(args)
    given = common.fields(args, "name", "word", "audio", "image")
    return common.call(args, lambda robot: robot.find(**given), common.found)
