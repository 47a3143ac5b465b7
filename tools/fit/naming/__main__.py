"""What the encoders make of the pictures is kept in WORK, and used again."""

import pickle
import re
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from ....learner.encoders.models import Models
from ....learner.engines.default.embedding import METRIC
from ..siglip_text import text_embeddings
from ..thresholds import write_thresholds
from .calibration import calibrate
from .episodes import questions
from .metric import metrics, upright_probe
from .pictures import Seen, all_shown

CONCEPTS = Path(__file__).with_name("concepts.txt")  # everyday nouns, which a language model listed


def main(data: Path, work: Path) -> None:
    kept, models = work / "seen.pickle", Models()
    if not kept.exists():
        work.mkdir(parents=True, exist_ok=True)
        probe = upright_probe(data, models)
        seen = [Seen.of(shown, models, probe) for shown in tqdm(all_shown(data), "pictures", mininterval=20)]
        concepts = text_embeddings(re.split(r"\s*[,\n]\s*", CONCEPTS.read_text().strip())).astype(np.float16)
        kept.write_bytes(pickle.dumps((probe | {"concepts": concepts}, seen)))
    weights, seen = pickle.loads(kept.read_bytes())
    save_file({name: np.ascontiguousarray(array) for name, array in (weights | metrics(seen)).items()}, METRIC)
    write_thresholds("naming", calibrate(list(tqdm(questions(seen), "questions", mininterval=20))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
