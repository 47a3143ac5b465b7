"""Picture and sound files to arrays and back, within the stated limits."""

import io
import warnings

import cv2
import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .errors import Refused
from .percepts import RATE, Picture, Sound

MAX_PIXELS = 64_000_000
MAX_SECONDS = 60
MAX_SAMPLES = MAX_SECONDS * 192_000 * 2  # over all channels
WORKING_SIDE = 1280  # larger pictures are shrunk to this before anything else looks at them
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM")

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # MAX_PIXELS refuses such pictures


def read_picture(data: bytes) -> tuple[Picture, float]:
    """The picture upright and at most WORKING_SIDE long, and how many of the file's pixels make one of its own."""
    too_large = Refused("too_large", f"the picture has over {MAX_PIXELS // 10**6} megapixels; shrink it")
    try:
        image = Image.open(io.BytesIO(data), formats=PICTURE_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        longest = max(image.size)
        if longest > WORKING_SIDE:
            image.draft(None, (-(-image.width * WORKING_SIDE // longest), -(-image.height * WORKING_SIDE // longest)))
        ImageOps.exif_transpose(image, in_place=True)
        picture = _opaque(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        cause = "not a picture" if isinstance(error, Image.UnidentifiedImageError) else f"a damaged picture ({error})"
        raise _unreadable("bad_image", data, f"the image is {cause}; use JPEG, PNG, WebP, BMP, TIFF or GIF") from error
    picture = shrink(picture)
    return picture, longest / max(picture.shape[:2])


def shrink(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    factor = WORKING_SIDE / max(height, width)
    if factor >= 1:
        return picture
    size = max(1, round(width * factor)), max(1, round(height * factor))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _opaque(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys at 255, where they need scaling
        grey = np.asarray(image)
        image = Image.fromarray(cv2.convertScaleAbs(grey, alpha=255 / max(float(grey.max()), 1e-6)))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        image.thumbnail((WORKING_SIDE, WORKING_SIDE))
        pixels = np.asarray(image)
        shown = pixels[pixels[..., 3] > 127, :3]
        mostly_white = len(shown) > 0 and (shown.min(axis=1) > 235).mean() > 0.5  # it would vanish on white
        image = Image.alpha_composite(Image.new("RGBA", image.size, "dimgrey" if mostly_white else "white"), image)
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)


def read_sound(data: bytes) -> Sound:
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if file.frames > MAX_SECONDS * file.samplerate or file.frames * file.channels > MAX_SAMPLES:
                raise Refused("too_large", f"the recording is over {MAX_SECONDS} s long; cut it down to the word")
            channels, rate = file.read(file.frames, dtype="float32", always_2d=True), file.samplerate
    except soundfile.LibsndfileError as error:
        message = f"the audio cannot be read ({error.error_string.rstrip('.')}); use WAV, FLAC, Ogg or MP3"
        raise _unreadable("bad_audio", data, message) from error
    if len(channels) * RATE < rate:
        raise Refused("bad_audio", "the audio file holds next to no samples; record it again")
    channels = np.nan_to_num(channels, posinf=0, neginf=0)
    channels /= max(1.0, float(np.abs(channels).max()))
    # The liveliest channel, not their mean: a dead one would add its hum, and one of opposite phase would cancel.
    return resample(channels[:, channels.std(axis=0).argmax()], rate)


def resample(samples: NDArray[np.float32], rate: int) -> Sound:
    return np.ascontiguousarray(samples if rate == RATE else soxr.resample(samples, rate, RATE))


def _unreadable(code: str, data: bytes, message: str) -> Refused:
    """Name the formats that phones save by default and we do not read."""
    if not data:
        message = "the file is empty"
    elif data[4:8] == b"ftyp" and code == "bad_image":
        message = "HEIC and AVIF pictures are not read; convert it, as with `heif-convert in.heic out.jpg`"
    elif data[4:8] == b"ftyp":
        message = "M4A and MP4 audio is not read; convert it, as with `ffmpeg -i in.m4a out.wav`"
    return Refused(code, message)


def png(pixels: NDArray[np.uint8]) -> bytes:
    return cv2.imencode(".png", pixels)[1].tobytes()


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


def flac(sound: Sound) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, np.clip(sound, -1, 1), RATE, "PCM_24", format="FLAC")
    return file.getvalue()
