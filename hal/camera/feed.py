"""A camera whose frames other programs push, so that the daemon itself needs no network."""

import io
import threading
import time
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageOps

from ..device import CHECK_EVERY_S, DeviceError
from ..settings import CameraSettings
from .base import Pixels

STOPPED_S = 2.0  # with no frame for this long, the camera is missing
OLDEST_S = 1.5  # a frame that was longer on its way could never answer a wish for a new one in time
MOST_PIXELS = 4096 * 3072
FORMATS = ("JPEG", "PNG")
START = "run `showtell feed SOURCE`, or open the console and let it use the browser's camera"

_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)


class FrameRefused(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class _Pushed:
    file: bytes
    source: str
    taken_at: float
    arrived_at: float


class FeedCamera:
    """Holds only the newest frame, and decodes it only if it is wanted."""

    def __init__(self, settings: CameraSettings) -> None:
        self.identity = ""
        self._arrived = threading.Condition()
        self._newest: _Pushed | None = None
        self._grabbed: _Pushed | None = None

    def push(self, file: bytes, source: str, age_s: float) -> float:
        """From any thread. Gives when the frame is taken to have been exposed."""
        now = time.monotonic()
        if age_s > OLDEST_S:
            raise FrameRefused("old_frame", f"the frame is {age_s:.1f} s old; drop frames rather than queue them")
        _check(file)
        with self._arrived:
            # Two cameras by turns would have a lesson taught from the wrong one.
            if (last := self._live()) and last.source != source:
                raise FrameRefused("feed_taken", f'frames are already coming from "{last.source}"; stop that first')
            self._newest = _Pushed(file, source, now - age_s, now)
            self._arrived.notify_all()
        return now - age_s

    def open(self) -> None:
        with self._arrived:
            self._arrived.wait_for(self._live, CHECK_EVERY_S)
        self.identity = f"feed from {self._require().source}"

    def check(self) -> None:
        self._require()

    def grab(self, wanted: threading.Event) -> float:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest is not self._grabbed, CHECK_EVERY_S)
            self._grabbed = self._require()
        self.identity = f"feed from {self._grabbed.source}"
        return self._grabbed.taken_at

    def retrieve(self) -> Pixels | None:
        if self._grabbed is None:
            return None
        try:
            image = Image.open(io.BytesIO(self._grabbed.file), formats=FORMATS)
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)
        except _UNREADABLE:
            return None

    def close(self) -> None:
        self._grabbed = None

    def _live(self) -> _Pushed | None:
        newest = self._newest
        return newest if newest and time.monotonic() - newest.arrived_at < STOPPED_S else None

    def _require(self) -> _Pushed:
        if live := self._live():
            return live
        raise DeviceError("the feed has stopped" if self._newest else "no frames have been fed", START)


def _check(file: bytes) -> None:
    """All that can be told without decoding it."""
    try:
        image = Image.open(stream := io.BytesIO(file), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if file.rfind(b"IEND" if image.format == "PNG" else b"\xff\xd9") < stream.tell():
            raise FrameRefused("bad_image", "the frame is cut short; send the whole file")
    except Image.DecompressionBombError:
        raise FrameRefused("too_large", f"a frame may have {MOST_PIXELS / 1e6:.1f} megapixels; shrink it") from None
    except _UNREADABLE:
        raise FrameRefused("bad_image", "the frame is not a picture; send a JPEG or a PNG") from None
