"""Calibrate, teach, point and fetch on several seeded rigs, and judge the results against the targets."""

import argparse
import multiprocessing
import sys
from functools import partial

import numpy as np

from .trial import try_rig

LEAST_FETCHED, POINTING_MM, MOST_FALSE_HALTS, SHEET_MM = 0.9, 8, 0.01, 3


def row(score):
    rig = score.rig
    return (
        f"Rig {rig.seed}: gain {rig.gain}, slant {np.degrees(rig.slant):.0f}, {rig.surface}; "
        f"zeros within {score.zeros_off_deg:.1f} degrees, fit {score.error_mm:.1f} mm; "
        f"fetched {sum(score.fetched)} of {len(score.fetched)}, pointing {np.median(score.pointing_mm):.1f} mm, "
        f"nearest the table {score.nearest_mm:.1f} mm, strikes {score.strikes}, wrong things {score.wrong}; "
        f"false halts {score.false_halts} in {score.moves}, delays {np.round(score.delays_s, 2).tolist()} s; "
        f"cards within {max(score.sheet.card_mm, default=np.nan):.1f} mm"
    )


def meets_targets(score):
    accurate = np.mean(score.fetched) >= LEAST_FETCHED and np.median(score.pointing_mm) <= POINTING_MM
    return score.finished and accurate and not score.strikes and not score.wrong


def report_sheet(scores):
    """Says whether every card was placed well enough."""
    errors = {name: np.hstack([getattr(score.sheet, name) for score in scores]) for name in vars(scores[0].sheet)}
    for name, values in errors.items():
        if (known := values[values < np.inf]).size:
            spread = f"median {np.median(known):.1f}, worst {known.max():.1f}"
            print(f"By the sheet, {name}: {spread}, for {known.size} of {values.size}")
    return bool((errors["card_mm"] <= SHEET_MM).all())


def main(args):
    scores = []
    with multiprocessing.get_context("fork").Pool(args.jobs, maxtasksperchild=1) as pool:
        for score in pool.imap(partial(try_rig, args=args), range(args.seed, args.seed + args.arms)):
            scores.append(score)
            print(row(score), flush=True)
        pool.close()
        pool.join()

    def every(name):
        return np.hstack([getattr(score, name) for score in scores])

    fetched, touching, delays, passed = (
        every("fetched"),
        every("touching"),
        every("delays_s"),
        map(meets_targets, scores),
    )
    halts, moves, halted, passed = (
        every("false_halts").sum(),
        every("moves").sum(),
        delays[delays < np.inf],
        sum(passed),
    )
    print(
        f"\nFetched: {fetched.sum()} of {fetched.size}; from a touching neighbour, {touching.sum()} of {touching.size}"
    )
    print(f"Outcomes that the robot reported wrongly: {every('misreported').sum()}")
    print(f"Pointing: median {np.median(every('pointing_mm')):.1f} mm")
    print(f"Halts for a hand: {halted.size} of {delays.size}, after {np.sort(halted).round(2).tolist()} s")
    print(f"False halts: {halts} in {moves} undisturbed moves (at most {MOST_FALSE_HALTS:.0%})")
    placed = report_sheet(scores)
    targets = f"{LEAST_FETCHED:.0%} fetched, pointing within {POINTING_MM} mm, no strike, no wrong thing lifted"
    print(f"Rigs that meet the targets ({targets}): {passed} of {len(scores)}")
    return passed == len(scores) and halts <= MOST_FALSE_HALTS * moves and placed


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--arms", type=int, default=10)
parser.add_argument("--picks", type=int, default=20, help="for each arm")
parser.add_argument("--seed", type=int, default=100, help="of the first arm")
parser.add_argument("--jobs", type=int, default=2, help="arms at a time")
parser.add_argument("--frames", metavar="FOLDER", help="save the camera's view of each failure")
parser.add_argument("--animation", metavar="FILE.gif", help="of the first two picks")
sys.exit(not main(parser.parse_args()))
