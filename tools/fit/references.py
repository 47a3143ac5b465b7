"""Stores what the real models give for a synthetic input, so that a test can tie our ONNX graphs to them.

    python -m showtell.tools.fit.references [ENCODER...]

It needs torch and transformers, from the `bench` extra. To add an encoder, add its line to CASES.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import save_file

from ...hal.mock.voices import voice
from ...learner.encoders import dinov2, siglip, whisper, whisper_decoder
from ...learner.encoders.mel import SILENCE, log_mel
from ...learner.encoders.models import Encoder, Models
from ...learner.media import resample
from ...learner.percepts import RATE, Array, Picture, Sound
from ...learner.speech.transcript import opening

FOLDER = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "references"
MOST_ROWS = 16
DECODED = slice(0, 2000)  # the tokens whose chances are kept


class Case(NamedTuple):
    example: Callable[[], Array]
    ours: Callable[[Models, Array], Array]  # a row for each token or frame
    theirs: Callable[[Encoder, Array], Array]  # the same rows, from transformers
    usual: float  # their `likeness` with int8, as the test prints it


def picture(height: int, width: int) -> Picture:
    """A red ring and a striped bar on a shaded ground. Whole numbers only, so that it is the same everywhere."""
    y, x = np.mgrid[:height, :width] * 200 // height
    pixels = np.dstack([230 - y // 4, 220 - x // 5, 200 + y // 8])
    pixels[abs((x - 70) ** 2 + (y - 80) ** 2 - 1800) < 900] = 30, 50, 200
    bar = (abs(x + y - 290) < 22) & (abs(x - y) < 70)
    pixels[bar] = np.where(((x - y) // 12 % 2)[bar, None], (180, 90, 20), (20, 200, 230))
    return pixels.astype(np.uint8)


def sound() -> Sound:
    """A hiss and then a rising vowel. It is unlike the sound from which the graphs take their silence."""
    time = np.linspace(0, 1, RATE * 2 // 5)
    harmonics = np.arange(1, 20)[:, None] * (180 + 60 * time)
    strength = 1 / (1 + ((harmonics - 750 + 400 * time) / 120) ** 2) + 0.5 / (1 + ((harmonics - 1300) / 150) ** 2)
    vowel = (strength * np.sin(2 * np.pi * harmonics.cumsum(axis=1) / RATE)).sum(axis=0) * np.sin(np.pi * time)
    hiss = np.diff(np.sin(np.arange(RATE // 6 + 1.0) ** 2)) * np.hanning(RATE // 6)
    return np.concatenate([0.02 * hiss, 0.1 * vowel]).astype(np.float32)


def real_dinov2(encoder: Encoder, picture: Picture) -> Array:
    from transformers import AutoImageProcessor, AutoModel

    prepare = AutoImageProcessor.from_pretrained(encoder.repository, revision=encoder.revision)
    inputs = prepare(picture[..., ::-1].copy(), do_resize=False, do_center_crop=False, return_tensors="pt")
    model = AutoModel.from_pretrained(encoder.repository, revision=encoder.revision)
    return model(**inputs).last_hidden_state[0].detach().numpy()


def real_siglip(encoder: Encoder, picture: Picture) -> Array:
    from transformers import AutoImageProcessor, SiglipVisionModel

    prepare = AutoImageProcessor.from_pretrained(encoder.repository, revision=encoder.revision)
    model = SiglipVisionModel.from_pretrained(encoder.repository, revision=encoder.revision)
    return model(**prepare(picture[..., ::-1].copy(), return_tensors="pt")).pooler_output.detach().numpy()


def real_whisper(chosen: tuple[int, ...], encoder: Encoder, sound: Sound) -> Array:
    """On the whole 30 s that Whisper expects. The spectrogram is ours, as it is levelled in a way of our own."""
    import torch
    from transformers import WhisperModel

    model: Any = WhisperModel.from_pretrained(encoder.repository, revision=encoder.revision).encoder
    model.layer_norm = torch.nn.Identity()  # or the last layer's output would come normalised
    with torch.no_grad():
        states = model(torch.from_numpy(_padded(sound)), output_hidden_states=True).hidden_states
    frames = slice(whisper.LEAD, whisper.LEAD + (log_mel(sound).shape[1] + 1) // 2)
    return np.hstack([states[layer + 1][0, frames].numpy() for layer in chosen])


def real_decoder(encoder: Encoder, sound: Sound) -> Array:
    import torch
    from transformers import WhisperForConditionalGeneration

    model: Any = WhisperForConditionalGeneration.from_pretrained(encoder.repository, revision=encoder.revision)
    with torch.no_grad():
        logits = model(torch.from_numpy(_padded(sound)), decoder_input_ids=torch.tensor([opening("en")])).logits
    return _centred(logits[0, -1].numpy())


def our_decoder(models: Models, sound: Sound) -> Array:
    return _centred(whisper_decoder.Decoder(models, whisper.layers(models, whisper.BASE, sound)).after(opening("en")))


def _centred(chances: Array) -> Array:
    return chances[None, DECODED] - chances[DECODED].mean()


def _padded(sound: Sound) -> Array:
    mel, lead = log_mel(sound), 2 * whisper.LEAD
    return np.pad(mel, [(0, 0), (lead, 3000 - lead - mel.shape[1])], constant_values=SILENCE)[None]


def _whisper_case(encoder: Encoder, chosen: tuple[int, ...], usual: float) -> Case:
    """Most of what it lacks of 1 is not int8, but the graph's pooled silence."""
    return Case(sound, lambda models, said: whisper.layers(models, encoder, said), partial(real_whisper, chosen), usual)


DECODING = Case(lambda: resample(*voice("banana")), our_decoder, real_decoder, usual=0.95)  # its two graphs together
CASES = {
    dinov2.DINOV2: Case(partial(picture, 154, 196), dinov2.tokens, real_dinov2, usual=0.983),
    siglip.SIGLIP: Case(partial(picture, 224, 224), lambda *given: siglip.embedding(*given)[None], real_siglip, 0.99),
    whisper.BASE: _whisper_case(whisper.BASE, whisper.BASE_LAYERS, usual=0.942),
    whisper.SMALL: _whisper_case(whisper.SMALL, whisper.SMALL_LAYERS, usual=0.956),
    whisper_decoder.MEMORY: DECODING,
    whisper_decoder.STEP: DECODING,
}


def sample(rows: Array) -> Array:
    """Some evenly spaced rows, the first among them, to keep the files small."""
    rows = np.atleast_2d(rows)
    return rows[:: -(-len(rows) // MOST_ROWS)]


def likeness(ours: Array, theirs: Array) -> float:
    """The rows' mean cosine, less what all rows share, as that would make even the wrong rows look alike."""
    shared = theirs.mean(axis=0) if len(theirs) > 1 else 0
    ours, theirs = ours - shared, theirs - shared
    return float(np.mean(np.vecdot(ours, theirs) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)))


def file_name(encoder: Encoder) -> str:
    return f"{encoder.repository.partition('/')[2]}{'-decoder' * (CASES[encoder] is DECODING)}.safetensors"


def main(names: list[str]) -> None:
    FOLDER.mkdir(exist_ok=True)
    for encoder, case in CASES.items():
        if not names or encoder.name in names:
            rows = np.ascontiguousarray(sample(case.theirs(encoder, case.example())), np.float16)
            save_file({"rows": rows}, FOLDER / file_name(encoder), {"revision": encoder.revision})
            print(encoder.name, rows.shape)


if __name__ == "__main__":
    main(sys.argv[1:])
