"""Sound files to arrays and back."""

import io
from collections.abc import Iterable

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from .. import budget
from ..errors import Refused
from ..percepts import RATE, Sound

MAX_SECONDS = 60
MAX_CHANNELS = 32
MAX_RATE = 768_000
_CURE = "use WAV, FLAC, Ogg, MP3, M4A or WebM"
_TOO_LONG = f"the recording is over {MAX_SECONDS} s long; cut it down to the word"


def read_sound(data: bytes) -> Sound:
    if not data:
        raise Refused("bad_audio", "the file is empty")
    if data[4:8] == b"ftyp":
        return _read_container(data, "mp4")
    if data.startswith(b"\x1a\x45\xdf\xa3"):
        return _read_container(data, "webm")
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if file.frames > MAX_SECONDS * file.samplerate:
                raise Refused("too_large", _TOO_LONG)
            blocks = file.blocks(min(file.samplerate, 2**16), frames=file.frames, dtype="float32", always_2d=True)
            return _liveliest_channel(blocks, file.samplerate, file.channels)
    except soundfile.LibsndfileError as error:
        raise Refused("bad_audio", f"the audio cannot be read ({error.error_string.rstrip('.')}); {_CURE}") from error


def _read_container(data: bytes, kind: str) -> Sound:
    """What phones and browsers record. The format is named, so that FFmpeg tries none that refers to other files."""
    import av  # only now, as its libraries take 30 MB

    try:
        # With only sound decoders allowed, opening a video decodes none of its frames.
        options = {"codec_whitelist": "aac,alac,amrnb,amrwb,flac,mp3float,opus,vorbis,pcm_s16le,pcm_f32le"}
        with av.open(io.BytesIO(data), "r", kind, options) as file:
            track = file.streams.audio[0].codec_context if file.streams.audio else None
            if track is None or not track.sample_rate or not track.layout.nb_channels:
                raise Refused("bad_audio", f"the file has no sound track that can be read; {_CURE}")
            planar = av.AudioResampler("fltp", rate=track.sample_rate)
            blocks = (block.to_ndarray().T for frame in file.decode(audio=0) for block in planar.resample(frame))
            return _liveliest_channel(blocks, track.sample_rate, track.layout.nb_channels)
    except (av.FFmpegError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise Refused("bad_audio", f"the audio is a damaged {kind.upper()} file ({cause}); record it again") from error


def _liveliest_channel(blocks: Iterable[NDArray], rate: int, channels: int) -> Sound:
    """Not the channels' mean: a dead one would add its hum, and one of opposite phase would cancel."""
    if channels > MAX_CHANNELS or rate > MAX_RATE:
        limits = f"{MAX_CHANNELS} channels at {MAX_RATE} Hz"
        raise Refused("too_large", f"the recording has {channels} at {rate} Hz, and the limit is {limits}; convert it")
    resampler = soxr.ResampleStream(rate, RATE, channels)
    parts, frames, peak = [], 0, 1.0
    with budget.decoding(4 * RATE * MAX_SECONDS * (channels + 2)):
        for block in blocks:
            if (frames := frames + len(block)) > MAX_SECONDS * rate:  # a browser's recording states no length
                raise Refused("too_large", _TOO_LONG)
            block = np.ascontiguousarray(np.nan_to_num(block, posinf=0, neginf=0).clip(-(2.0**32), 2.0**32))
            peak = max(peak, float(np.abs(block).max(initial=0)))
            parts.append(block if rate == RATE else resampler.resample_chunk(block))
        if frames * RATE < rate:
            raise Refused("bad_audio", "the audio file holds next to no samples; record it again")
        if rate != RATE:
            parts.append(resampler.resample_chunk(np.zeros((0, channels), np.float32), last=True))
        each = (np.concatenate([part[:, channel] for part in parts]) for channel in range(channels))
        return max(each, key=lambda samples: float(samples.std())) / np.float32(peak)


def resample(samples: NDArray[np.float32], rate: int) -> Sound:
    return np.ascontiguousarray(samples if rate == RATE else soxr.resample(samples, rate, RATE))


def flac(sound: Sound) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, np.clip(sound, -1, 1), RATE, "PCM_24", format="FLAC")
    return file.getvalue()
