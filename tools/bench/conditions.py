"""The same thing otherwise: a photograph on a table under a camera or in another colour, a word in a higher voice."""

from contextlib import suppress
from fractions import Fraction
from typing import cast

import av
import av.filter
import cv2
import numpy as np
from numpy.typing import NDArray

from ...hal.mock import World
from ...hal.mock.sprites import Colour
from ...learner.media import resample
from ...learner.percepts import RATE, Picture, Sound

TABLE: Colour = (214, 226, 232)


def on_table(photo: Picture, seed: int, table: Colour = TABLE, light: float = 1, size: int = 200) -> Picture:
    """A camera's frame of the mock table, with the thing anywhere on it, at any angle."""
    world = World(seed)
    world.set_table(table, light)
    world.place(photo, size=size)
    return world.render()


def hue_turned(photo: Picture, degrees: int) -> Picture:
    shades = cv2.cvtColor(photo, cv2.COLOR_BGR2HSV_FULL)
    shades[..., 0] += np.uint8(degrees * 256 // 360)
    return cv2.cvtColor(shades, cv2.COLOR_HSV2BGR_FULL)


def saturation(photo: Picture) -> float:
    return float(np.ptp(photo[photo.min(axis=2) < 240], axis=1).mean())


def faster(signal: NDArray[np.floating], factor: float) -> Sound:
    """Played faster, so that it is higher too, as from a smaller speaker."""
    return resample(signal.astype(np.float32), round(RATE * factor / 100) * 100)


def slower(sound: Sound, factor: float) -> Sound:
    """Said more slowly, at the same pitch."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=RATE, format="flt", layout="mono", time_base=Fraction(1, RATE))
    graph.link_nodes(source, graph.add("atempo", f"{1 / factor:.3f}"), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(np.pad(sound, (0, RATE // 10)).astype(np.float32)[None], "flt", "mono")
    frame.sample_rate, parts = RATE, []
    graph.push(frame)
    graph.push(None)
    with suppress(av.EOFError):
        while True:
            parts.append(cast(av.AudioFrame, graph.pull()).to_ndarray()[0])
    return np.concatenate(parts, dtype=np.float32)
