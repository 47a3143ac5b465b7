"""Whisper-base's decoder, which says how likely each next token is. Many texts share a step, as branches of a tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..percepts import Array
from . import whisper
from .models import Models
from .whisper_tokens import END, START, VOCABULARY, Tokenizer

type Text = tuple[int, ...]  # tokens, from START on

_DEPTH, _HEADS, _HEAD = 6, 8, 64
_WIDTH = _HEADS * _HEAD
_NO_PAST = {
    f"{kind}{layer}": np.zeros(shape, np.float32)
    for layer in range(_DEPTH)
    for kind, shape in (("keys", (_HEADS, _HEAD, 0)), ("values", (_HEADS, 0, _HEAD)))
}


class Decoder:
    """The texts that have been tried on one recording."""

    def __init__(self, models: Models, layers: Array) -> None:
        """`layers` is what `whisper.layers` gives for BASE."""
        self.tokens = tokens(models)
        self.frames = len(layers)
        self._step = models.session(STEP)
        silences, *heard = models.session(MEMORY).run(None, {"frames": layers[:, -_WIDTH:].copy()})
        counts = np.pad(silences, (len(layers), 0))
        self._inputs = {f"heard_{name}": array for name, array in zip(_NO_PAST, heard, strict=True)}
        self._inputs |= {**_NO_PAST, "counts": counts}
        self._lines: dict[Text, list[int]] = {(): []}  # the place of each of a text's tokens among all that were run
        self._after: dict[Text, Array] = {}
        self._attention: dict[Text, Array] = {}

    def run(self, texts: Sequence[Text]) -> None:
        """Work out, in one step, whatever is not yet known of these texts and their beginnings."""
        old, new = len(self._lines) - 1, list[Text]()
        for text in texts:
            for part in (text[:length] for length in range(1, len(text) + 1) if text not in self._lines):
                if part not in self._lines:
                    self._lines[part] = [*self._lines[part[:-1]], old + len(new)]
                    new.append(part)
        if not new:
            return
        mask = np.full((len(new), old + len(new)), -np.inf, np.float32)
        for row, text in zip(mask, new, strict=True):
            row[self._lines[text]] = 0
        last, places = np.array([(text[-1], len(text) - 1) for text in new], np.float32).T.copy()
        chances, attention, *past = self._step.run(
            None, self._inputs | {"tokens": last, "places": places, "mask": mask}
        )
        self._inputs.update(zip(_NO_PAST, past, strict=True))
        self._after.update(zip(new, chances, strict=True))
        self._attention.update(zip(new, attention.swapaxes(0, 1)[..., : self.frames], strict=True))

    def after(self, text: Text) -> Array:
        """The log chance of each token that might come next."""
        self.run([text])
        return self._after[text]

    def log_chance(self, before: Text, tokens: Text) -> float:
        return float(sum(self.after(before + tokens[:place])[token] for place, token in enumerate(tokens)))

    def attention(self, text: Text) -> Array:
        """Heads by frames: where in the sound it listens for the next token."""
        self.run([text])
        return self._attention[text]


def tokens(models: Models) -> Tokenizer:
    return _tokens_of(models.session(MEMORY))


@lru_cache(maxsize=1)
def _tokens_of(session: Any) -> Tokenizer:
    listed = session.get_modelmeta().custom_metadata_map[VOCABULARY]
    return Tokenizer([bytes.fromhex(piece) for piece in listed.split(",")])


def _build_memory(weights: Any, int8: bool) -> bytes:
    from .whisper_decoder_graph import build_memory  # here, so that the daemon never loads onnx

    return build_memory(weights, int8, whisper.BASE.probe()["mel"])


def _build_step(weights: Any, int8: bool) -> bytes:
    from .whisper_decoder_graph import build_step

    return build_step(weights, int8)


def _random(*shape: int) -> Array:
    return np.random.default_rng(0).normal(size=shape).astype(np.float32)


def _step_probe() -> dict[str, Array]:
    heard = {f"heard_{name}": _random(*(size or 20 for size in past.shape)) for name, past in _NO_PAST.items()}
    text = {"tokens": [START, END - 1], "places": [0, 1], "counts": [0] * 20, "mask": [[0, -np.inf], [0, 0]]}
    return heard | _NO_PAST | {name: np.array(values, np.float32) for name, values in text.items()}


def _in_layers(*parts: str) -> tuple[str, ...]:
    return tuple(f"model.decoder.layers.{layer}.{part}" for layer in range(_DEPTH) for part in parts)


MEMORY = replace(
    whisper.BASE,
    name="whisper-base-memory-1",
    tensors=("model.encoder.", *_in_layers("encoder_attn.k_proj", "encoder_attn.v_proj")),
    sha256="29bbf9cefb7adeab6f919a0adeb8a94a13ddc2fe82185625cbb7442947be1169",
    build=_build_memory,
    probe=lambda: {"frames": _random(20, _WIDTH)},
    files=((VOCABULARY, "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"),),
)
STEP = replace(
    whisper.BASE,
    name="whisper-base-step-1",
    tensors=(
        "model.decoder.embed_",
        "model.decoder.layer_norm.",
        *_in_layers("self_attn", "encoder_attn.q_proj", "encoder_attn.out_proj", "encoder_attn_layer", "f"),
    ),
    sha256="99876158b3ca3e8b15becaed256075c114d681c08274f845a12a80dba6bec1f0",
    build=_build_step,
    probe=_step_probe,
)


def warm_up(models: Models) -> None:
    tokens(models)
    models.session(STEP)
