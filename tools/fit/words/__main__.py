"""Takes about 20 minutes on one core. The work folder needs 3 GB, and keeps the encoded clips for another run."""

import sys
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize
from tqdm import tqdm

from ....learner.encoders.models import Models
from ....learner.matchers.default.head import WEIGHTS
from ....learner.matchers.default.sounds import packed, scores
from ...evaluate.splits import grouped
from .batches import Batches, reduction
from .corpus import Clip, gather
from .discriminant import discriminant
from .training import train

STEPS = 1000


def calibration(same: np.ndarray, other: np.ndarray) -> np.ndarray:
    def cost(line: np.ndarray) -> float:
        return sum(np.logaddexp(0, sign * line[0] * (s - line[1])).mean() for sign, s in ((-1, same), (1, other)))

    return minimize(cost, (1, 0)).x


def report(clips: Sequence[Clip], weights: dict[str, Any]) -> None:
    """How words that the head has never met fare. The matcher's constants are read off these figures."""
    heard = {clip: packed(clip.layers.astype(np.float32), weights) for clip in clips}
    for name, own in grouped((clip for clip in clips if clip.real), lambda clip: clip.group).items():
        for title, some in (("clean", [c for c in own if c.clean]), ("spoiled", [c for c in own if not c.clean][::3])):
            features = [heard[clip][0] for clip in some]
            table = np.array([scores(one, features) for one in features])
            words, speakers = np.array([(clip.word, clip.speaker) for clip in some]).T
            same, other = table[(words[:, None] == words) & (speakers[:, None] != speakers)], words[:, None] != words
            beaten = np.searchsorted(np.sort(table[other]), same) / other.sum()
            print(
                f"{name}, {title}: {np.mean(beaten**39):.1%} right among 40;",
                f"same word {np.percentile(same, (5, 25, 50)).round(1)},",
                f"other words {np.percentile(table[other], (50, 99, 99.9)).round(1)};",
                f"slope and even score {calibration(same, table[other]).round(2)}",
            )
    for title, speech, shares in (("words", True, (0.3, 1, 3)), ("other sounds", False, (90, 95, 99))):
        odds = [heard[clip][1] for clip in clips if bool(clip.word) == speech]
        print(f"wordness of {title} at {shares}%: {np.percentile(odds, shares).round(1)}", flush=True)


def main(data: Path, work: Path) -> None:
    clips = gather(data, work, Models())
    held_out, taught = ([clip for clip in clips if clip.held_out == out] for out in (True, False))
    fixed = reduction(taught)
    batches = Batches(taught, fixed)
    (found,) = deque(tqdm(train(batches, STEPS), total=STEPS, mininterval=20), maxlen=1)
    weights = fixed | {name: np.asarray(array) for name, array in found.items()}
    weights |= discriminant(batches, weights)
    save_file({name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}, WEIGHTS)
    report(held_out, weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
