"""Picture files to arrays and back."""

import io
import math
import warnings

import cv2
import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from .. import budget
from ..errors import Refused
from ..percepts import Picture, Shrunk

WORKING_SIDE = 1280  # larger pictures are shrunk to this before anything else looks at them
MAX_PIXELS = 210_000_000  # phones save up to 200 million
MAX_SIDE = 65_535
STRIP_PIXELS = 2**20
# The most memory that each decoder was measured to take, for each pixel that it puts out.
BYTES_PER_PIXEL = {
    **dict.fromkeys(("JPEG", "PNG", "BMP", "GIF", "PPM"), 4.3),
    "HEIF": 5,
    "TIFF": 13,
    "WEBP": 17,
    "AVIF": 17,
}
_CURE = "use JPEG, PNG, HEIC, AVIF, WebP, BMP, TIFF or GIF"

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # such pictures are refused below


def read_picture(data: bytes) -> Shrunk:
    """Upright, and at most WORKING_SIDE long."""
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=list(BYTES_PER_PIXEL))
        pixels, longest, size = image.width * image.height, max(image.size), image.size
        if pixels > MAX_PIXELS or longest > MAX_SIDE:
            raise Image.DecompressionBombError
        if longest > WORKING_SIDE:  # a JPEG is then decoded at a half, a quarter or an eighth of its size
            image.draft(None, (-(-image.width * WORKING_SIDE // longest), -(-image.height * WORKING_SIDE // longest)))
        needed, room = _memory_for(image, pixels, data), budget.room_beside(data)
        if needed > room:
            sizes = f"{pixels / 1e6:.0f} megapixels, and only {max(0, pixels * room / needed) // 1e6:.0f} fit in memory"
            raise Refused("too_large", f"this {image.format} has {sizes}; shrink it, or save it as a plain JPEG")
        with budget.decoding(needed):
            image = _reduced(image, data)
    except Image.DecompressionBombError:
        limits = f"{MAX_PIXELS // 10**6} megapixels, or a side of over {MAX_SIDE}"
        raise Refused("too_large", f"the picture has over {limits}; shrink it") from None
    except Image.UnidentifiedImageError:
        raise Refused("bad_image", _not_a_picture(data)) from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise Refused("bad_image", f"the image is a damaged picture ({str(error).strip()}); {_CURE}") from error
    ImageOps.exif_transpose(image, in_place=True)
    picture = shrink(_opaque(image))
    return Shrunk(picture, size[::-1] if (size[0] - size[1]) * (image.width - image.height) < 0 else size)


def _memory_for(image: Image.Image, pixels: int, data: bytes) -> int:
    """`pixels` is the file's own count, and `image` has the size that will be decoded."""
    kind = "JPEG" if image.format == "MPO" else str(image.format)  # a phone's JPEG with a second picture in it
    needed = image.width * image.height * BYTES_PER_PIXEL[kind]
    if kind == "HEIF" and (image.info.get("bit_depth", 8) > 8 or image.info.get("chroma") != 420 or "A" in image.mode):
        needed *= 2
    # A JPEG of several scans is held whole, at two bytes a coefficient, however small it is decoded.
    if kind == "JPEG" and (image.info.get("progressive") or _first_scan_has_one_colour(image, data)):
        samples = [across * down for _, across, down, _ in getattr(image, "layer", [])]
        needed += 2 * pixels * sum(samples) / max(1, *samples)
    return math.ceil(needed)


def _first_scan_has_one_colour(image: Image.Image, data: bytes) -> bool:
    end = (
        file.tell() if (file := getattr(image, "fp", None)) else 0
    )  # Pillow has read up to the end of that scan's header
    return image.mode != "L" and data[end - 10 : end - 5] == b"\xff\xda\x00\x08\x01"


def _reduced(image: Image.Image, data: bytes) -> Image.Image:
    """Averaged down a strip at a time, as turning or converting a large picture whole would hold it twice."""
    heif = None
    if image.format == "HEIF":  # Pillow would copy it first
        owner = pi_heif.open_heif(io.BytesIO(data), remove_stride=False)  # the array does not keep it alive
        heif = np.asarray(owner)
    else:
        image.load()  # which turns a TIFF upright by itself
    deep = image.mode.startswith(("I", "F"))
    mode = "F" if deep else "RGBA" if image.has_transparency_data else "RGB"
    factor = max(1, max(image.size) // WORKING_SIDE)
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    rows = factor * max(1, STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        if heif is None:
            strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        else:
            strip = Image.fromarray(heif[top : top + rows, : image.width])
        small.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    image.close()
    return small


def _not_a_picture(data: bytes) -> str:
    if not data:
        return "the file is empty"
    if data[4:8] == b"ftyp" and data[8:11] in (b"hei", b"hev", b"mif", b"avi"):
        return f"the image is a damaged {'AVIF' if data[8:11] == b'avi' else 'HEIC'} picture; copy it again"
    if data[4:8] == b"ftyp" or data.startswith(b"\x1a\x45\xdf\xa3"):
        kind = "an MP4, MOV or M4A" if data[4:8] == b"ftyp" else "a WebM or MKV"
        return f"the image is {kind} recording, not a picture; take a frame with `ffmpeg -i VIDEO -frames:v 1 out.jpg`"
    return f"the image is not a picture; {_CURE}"


def shrink(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    factor = WORKING_SIDE / max(height, width)
    if factor >= 1:
        return picture
    size = max(1, round(width * factor)), max(1, round(height * factor))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _opaque(image: Image.Image) -> Picture:
    if image.mode == "F":  # Pillow would clip deep greys at 255, where they need scaling
        grey = np.asarray(image)
        image = Image.fromarray(cv2.convertScaleAbs(grey, alpha=255 / max(float(grey.max()), 1e-6)))
    if image.mode == "RGBA":
        image.thumbnail((WORKING_SIDE, WORKING_SIDE))
        pixels = np.asarray(image)
        shown = pixels[pixels[..., 3] > 127, :3]
        mostly_white = len(shown) > 0 and (shown.min(axis=1) > 235).mean() > 0.5  # it would vanish on white
        image = Image.alpha_composite(Image.new("RGBA", image.size, "dimgrey" if mostly_white else "white"), image)
    return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)


def png(pixels: NDArray[np.uint8]) -> bytes:
    return cv2.imencode(".png", pixels)[1].tobytes()


def jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
