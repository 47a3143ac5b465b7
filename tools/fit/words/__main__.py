"""Takes about 45 minutes on one core. The work folder needs 6 GB, and keeps the encoded clips for another run."""

import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize
from tqdm import tqdm

from ....learner.encoders.models import Models
from ....learner.matchers.default.cascade import STAGES, Stage
from ....learner.matchers.default.sounds import packed, scores
from ....learner.memory import Features
from ....learner.weights import load_weights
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


def report(heard: dict[Clip, tuple[Features, float]]) -> None:
    """How words that the heads have never met fare. The matcher's constants are read off these figures."""
    for name, own in grouped((clip for clip in heard if clip.real), lambda clip: clip.group).items():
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
                f"true slope and even score {calibration(same, table[other]).round(2)}",
            )
    for title, speech, shares in (("words", True, (0.3, 1, 3)), ("other sounds", False, (90, 95, 99))):
        odds = [wordness for clip, (_, wordness) in heard.items() if bool(clip.word) == speech]
        print(f"wordness of {title} at {shares}%: {np.percentile(odds, shares).round(1)}", flush=True)


def fit(stage: Stage, clips: Sequence[Clip]) -> None:
    taught = [replace(clip, layers=own_layers(stage, clip)) for clip in clips if not clip.held_out]
    fixed = reduction(taught)
    batches = Batches(taught, fixed)
    (found,) = deque(tqdm(train(batches, STEPS), total=STEPS, mininterval=20), maxlen=1)
    weights = fixed | {name: np.asarray(array) for name, array in found.items()}
    weights |= discriminant(batches, weights)
    save_file({name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}, stage.weights)


def own_layers(stage: Stage, clip: Clip) -> np.ndarray:
    return clip.layers[:, sum(other.width for other in STAGES[: STAGES.index(stage)]) :][:, : stage.width]


def heard_by(stages: Sequence[Stage], clip: Clip) -> tuple[Features, float]:
    frames, odds = zip(
        *(packed(own_layers(e, clip).astype(np.float32), load_weights(e.weights)) for e in stages), strict=True
    )
    return np.hstack(frames), float(np.mean(odds))


def main(data: Path, work: Path) -> None:
    clips = gather(data, work, Models())
    for count, stage in enumerate(STAGES, 1):
        fit(stage, clips)
        report({clip: heard_by(STAGES[:count], clip) for clip in clips if clip.held_out})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
