"""Ordinary files work like clean ones."""

import io

import av
import numpy as np
import pytest
import soundfile
import soxr
from PIL import Image

from showtell.hal.mock.drawings import draw
from showtell.learner.engines.default import DefaultEngine
from showtell.learner.errors import Refused
from showtell.learner.matchers.default import DefaultMatcher
from showtell.learner.media import read_picture, read_sound
from showtell.learner.percepts import RATE
from showtell.learner.speech.word import isolate_word
from support import ROOT
from support.voices import joined, said

CUT_OUT = Image.fromarray(draw("horse")[..., [2, 1, 0, 3]])
CLEAN = Image.new("RGB", (800, 600), "white")
CLEAN.paste(CUT_OUT, (100, 50), CUT_OUT)
WORD = joined(0.3, said("banana"), 0.3)


def picture(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def sideways(kind="JPEG", size=CLEAN.size):
    exif = Image.Exif()
    exif[0x0112] = 6
    return picture(CLEAN.resize(size).rotate(90, expand=True), kind, exif=exif)


def sound(samples, rate=RATE, kind="WAV", subtype=None):
    soundfile.write(file := io.BytesIO(), soxr.resample(samples, RATE, rate), rate, subtype, format=kind)
    return file.getvalue()


def recorded(kind, codec, samples=WORD, **options):
    with av.open(file := io.BytesIO(), "w", kind, options) as container:
        track = container.add_stream(codec, 48_000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(samples[None].astype("f4"), "flt", "mono")
        frame.sample_rate = RATE
        container.mux([*track.encode(frame), *track.encode()])
    return file.getvalue()


HEIC = (ROOT / "tests/fixtures/sideways.heic").read_bytes()  # CLEAN, stored on its side as a phone would
PICTURES = {
    "EXIF rotation": sideways,
    "alpha": lambda: picture(CUT_OUT),
    "palette": lambda: picture(CUT_OUT.quantize()),
    "grey": lambda: picture(CLEAN.convert("L")),
    "16-bit": lambda: picture(Image.fromarray(np.asarray(CLEAN.convert("L"), np.uint16) * 257)),
    "CMYK": lambda: picture(CLEAN.convert("CMYK"), "JPEG"),
    "WebP": lambda: picture(CLEAN, "WEBP"),
    "AVIF": lambda: picture(CLEAN, "AVIF", speed=10),
    "HEIC": lambda: HEIC,
    "with a gain map": lambda: picture(CLEAN, "MPO", save_all=True, append_images=[CLEAN.reduce(4)]),
    "64 megapixels": lambda: picture(CLEAN.resize((9248, 6936), Image.Resampling.BILINEAR), "JPEG"),
}
SOUNDS = {
    "8 kHz": lambda: sound(WORD, 8000),
    "192 kHz": lambda: sound(WORD, 192_000, subtype="PCM_24"),
    "a dead channel": lambda: sound(np.column_stack([0 * WORD, WORD]), 44_100),
    "4 channels for 31 s": lambda: sound(joined(15, WORD, 16)[:, None] * [0, 0, 1, 0], 192_000),
    "a voice memo": lambda: recorded("ipod", "aac"),
    "fragmented MP4": lambda: recorded("mp4", "aac", movflags="frag_keyframe+empty_moov"),
    "live WebM": lambda: recorded("webm", "libopus", live="1"),
    "very quiet": lambda: sound(WORD / 200),
    "clipped": lambda: sound((WORD * 8).clip(-1, 1)),
    "long silence": lambda: sound(joined(20, WORD, 30)),
    **{kind: lambda kind=kind: sound(WORD, 48_000, kind) for kind in ("FLAC", "OGG", "MP3")},
}


@pytest.fixture(scope="module")
def engine(setup):
    engine = DefaultEngine(setup)
    engine.learn(1, 1, engine.describe(engine.segmenter.portrait(read_picture(picture(CLEAN))[0])))
    return engine


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_is_recognised_however_it_was_saved(engine, kind):
    assert engine.recognise(engine.segmenter.portrait(read_picture(PICTURES[kind]())[0])).confidence > 0.95


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIC"])
def test_exif_rotation_is_applied_so_that_points_mean_what_a_viewer_shows(kind):
    size = (2601, 1951) if kind == "PNG" else CLEAN.size
    upright, given = read_picture(HEIC if kind == "HEIC" else sideways(kind, size))
    assert np.abs(upright.astype(int) - np.asarray(CLEAN.resize(upright.shape[1::-1]))[..., ::-1]).mean() < 2
    assert given == size


@pytest.mark.parametrize("kind", SOUNDS)
def test_a_word_is_recognised_however_it_was_recorded(setup, kind):
    matcher = DefaultMatcher(setup)
    matcher.learn(1, 1, matcher.describe(isolate_word(WORD)))
    assert matcher.recognise(isolate_word(read_sound(SOUNDS[kind]()))).confidence > 0.98


def test_wav_files_of_every_kind_are_read_or_refused_with_a_reason(data):
    files, refusals = sorted((data / "wav_formats").rglob("*.wav")), {}
    for path in files:
        try:
            assert np.abs(read_sound(path.read_bytes())).max() < 1.5
        except Refused as error:
            refusals[path.name] = error.message
    # The tiny ones hold a few samples, or are cut short, or have samples of 36 to 64 bits.
    assert [path.name for path in files if path.name in refusals and path.stat().st_size > 1000] == ["ms_adpcm.wav"]
    assert "over 60 s" in refusals["ms_adpcm.wav"]


@pytest.mark.parametrize(
    ("read", "contents", "saying"),
    [
        (read_picture, HEIC[:200], "damaged HEIC"),
        (read_picture, recorded("mp4", "aac"), "MP4.*not a picture.*ffmpeg"),
        (read_picture, recorded("webm", "libopus"), "WebM.*not a picture.*ffmpeg"),
        (read_sound, recorded("ipod", "aac")[:2000], "damaged MP4"),
        (read_sound, HEIC, "no sound track"),
        (read_sound, sound(WORD[:, None].repeat(33, 1)), "limit is 32 channels"),
        (read_picture, picture(CLEAN)[:2000], "damaged"),
        (read_sound, b"", "empty"),
    ],
    ids=["HEIC", "MP4", "WebM", "M4A", "HEIC as sound", "channels", "cut short", "empty"],
)
def test_what_cannot_be_read_is_named_with_the_cure(read, contents, saying):
    with pytest.raises(Refused, match=saying):
        read(contents)
