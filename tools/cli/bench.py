"""Measure showtell beside its peers, on the same data and threads, and print the tables as Markdown.

The peers are in the `bench` extra. docs/benchmarks.md says how to lay out the data.
"""

import argparse
import json
import os

from ...learner.errors import Refused

PARTS = (
    "rooms",
    "photographs",
    "objects",
    "changes",
    "masks",
    "words",
    "typed",
    "sentences",
    "talk",
    "filing",
    "grasps",
    "speed",
)
PEER_MODULES = ("torch", "transformers", "timm", "lwake", "faster_whisper")


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--data", metavar="DIR", default=os.environ.get("SHOWTELL_DATA"), help="also $SHOWTELL_DATA")
    parser.add_argument("--threads", type=int, default=1, choices=range(1, 65), metavar="N", help="for every encoder")
    parser.add_argument("--alone", action="store_true", help="measure showtell without its peers")
    parser.add_argument("--quick", action="store_true", help="a tiny sample, only to check that everything runs")


def run(args: argparse.Namespace) -> int:
    if unknown := set(args.parts) - set(PARTS):
        args.parser.error(f'there is no part "{min(unknown)}"; choose from {", ".join(PARTS)}')
    if args.data is None:
        args.parser.error("give --data DIR")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the daemon

    from dataclasses import asdict
    from importlib import import_module, util
    from pathlib import Path

    import cv2

    from ...learner.encoders.models import Models
    from ...learner.memory import Setup
    from ..bench.report import Trial

    if not args.alone and (missing := [name for name in PEER_MODULES if not util.find_spec(name)]):
        raise Refused("no_peers", f"the peers need {', '.join(missing)}; run `make bench`, or add --alone")
    cv2.setNumThreads(args.threads)
    if not args.alone:
        import_module("torch").set_num_threads(args.threads)
    trial = Trial(Path(args.data), Setup(Models(threads=args.threads)), not args.alone, args.quick)
    reports = []
    for part in args.parts or PARTS:
        for report in import_module(f"..bench.{part}", __package__).run(trial):
            reports.append(asdict(report))
            if not args.json:
                print(report.markdown(), flush=True)
    if args.json:
        print(json.dumps({"reports": reports}))
    return 0
