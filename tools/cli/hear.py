"""Say which known word was spoken. Nothing is learned."""

import argparse

from . import common


def arguments(parser: argparse.ArgumentParser) -> None:
    common.add_audio(parser)


def run(args: argparse.Namespace) -> int:
    common.prompt_if_listening(args)
    return common.call(args, lambda robot: robot.hear(args.audio), common.verdict)
