"""Download and build the picture and speech encoders, once. The folder can be copied to an offline robot."""

import argparse
import json


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        metavar="DIR",
        help="where to keep them (default: $SHOWTELL_MODELS, else /opt/showtell/models if it exists, "
        "else ~/.cache/showtell/models)",
    )


def run(args: argparse.Namespace) -> int:
    from pathlib import Path

    from ...learner.encoders.models import default_folder
    from ..models import ENCODERS, fetch_models

    folder = Path(args.folder).expanduser() if args.folder else default_folder()
    built = fetch_models(folder)
    if args.json:
        print(json.dumps({"folder": str(folder), "models": [encoder.name for encoder in ENCODERS], "built": built}))
    else:
        print(f"The models are {'now' if built else 'already'} in {folder}.")
    return 0
