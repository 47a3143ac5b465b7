"""What the encoders make of the pictures is kept in WORK, and used again."""

import pickle
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from ....learner.encoders.models import Models
from ....learner.engines.default.embedding import METRIC
from ..thresholds import write_thresholds
from .calibration import calibrate
from .episodes import questions
from .metric import metrics, upright_probe
from .pictures import Seen, all_shown


def main(data: Path, work: Path) -> None:
    kept, models = work / "seen.pickle", Models()
    if not kept.exists():
        work.mkdir(parents=True, exist_ok=True)
        probe = upright_probe(data, models)
        seen = [Seen.of(shown, models, probe) for shown in tqdm(all_shown(data), "pictures", mininterval=20)]
        kept.write_bytes(pickle.dumps((probe, seen)))
    probe, seen = pickle.loads(kept.read_bytes())
    save_file({name: np.ascontiguousarray(array) for name, array in (probe | metrics(seen)).items()}, METRIC)
    write_thresholds("naming", calibrate(list(tqdm(questions(seen), "questions", mininterval=20))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
