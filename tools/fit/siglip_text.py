"""SigLIP's text encoder, which only the fitting scripts run."""

from collections.abc import Sequence

import numpy as np

from ...learner.encoders.siglip import SIGLIP
from ...learner.engines.default.embedding import unit


def text_embeddings(nouns: Sequence[str]) -> np.ndarray:
    """A unit vector for a photograph of each."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    encoder = AutoModel.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision).eval().text_model
    tokenizer = AutoTokenizer.from_pretrained(SIGLIP.repository, revision=SIGLIP.revision)
    tokens = torch.tensor(tokenizer([f"a photo of a {noun}." for noun in nouns], padding="max_length")["input_ids"])
    with torch.inference_mode():
        return unit(torch.cat([encoder(batch).pooler_output for batch in tokens.split(8)]).numpy())
