"""Run the daemon until it is stopped. SIGHUP reloads the config."""

import argparse
import os
import sys

from ...learner.errors import Refused
from ..transport import user_socket

NO_RESTART = 78  # EX_CONFIG: the unit does not restart on it, as trying again cannot help


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="the YAML config; by default every key has its default")
    parser.add_argument("--mock", action="store_true", help="simulate every device, with a state folder of its own")
    parser.add_argument("--state", metavar="DIR", help="where the lessons are kept")
    parser.add_argument("--engine", metavar="NAME", help="default, ensemble, svdd, or your own as module:Class")
    parser.add_argument("--matcher", metavar="NAME", help="default, phoneme-dtw or levenshtein; else the engine's own")


def run(args: argparse.Namespace) -> int:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its pool would only take cores from the encoders
    from pathlib import Path

    from ...daemon.runtime.config import Config, load_config
    from ...daemon.runtime.exclusive import kind_of, wrong_kind
    from ...daemon.service import serve

    def read_config() -> Config:
        config = load_config(
            args.config and Path(args.config),
            args.mock,
            socket=args.socket or os.environ.get("SHOWTELL_SOCKET") or None,
            **{key: getattr(args, key) for key in ("state", "engine", "matcher")},
        )
        # A folder that does not say whose it is, is the robot's if the robot's own config names it.
        is_borrowed = args.mock and config.state and not args.state and not load_config(Path(args.config)).mock
        if is_borrowed and (folder := config.state_folder()) and kind_of(folder) is None and any(folder.glob("*")):
            raise wrong_kind(folder, "robot")
        return config if config.socket else config.model_copy(update={"socket": Path(user_socket())})

    try:
        serve(read_config)
    except Refused as error:
        if "NOTIFY_SOCKET" not in os.environ or error.code == "in_use":
            raise
        print(f"showtell: {error}", file=sys.stderr)
        return NO_RESTART
    return 0
