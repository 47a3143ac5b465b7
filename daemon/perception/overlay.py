"""Drawing the robot's answers on a frame."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...learner.percepts import Picture
from ..runtime.replies import NamedSighting, Sighting
from .views import View

KNOWN, UNKNOWN = (22, 140, 90), (200, 100, 20)


def draw_answers(view: View, objects: Sequence[Sighting]) -> Picture:
    image = Image.fromarray(cv2.cvtColor(view.picture, cv2.COLOR_BGR2RGB))
    pen, font = ImageDraw.Draw(image), _font(max(13, image.width // 44))
    for thing in objects:
        outline = [(x / view.scale, y / view.scale) for x, y in thing.outline]
        pen.line([*outline, outline[0]], KNOWN if getattr(thing, "answer", None) else UNKNOWN, 2, joint="curve")
    for thing in (each for each in objects if isinstance(each, NamedSighting)):
        word = thing.answer
        text = f"{thing.id}: " + (f"{word.name or word} {thing.confidence:.0%}" if word else "I don't know")
        _, _, width, height = pen.textbbox((0, 0), text, font)
        x = max(0, min(thing.box[0] / view.scale, image.width - width - 8))
        y = max(0, thing.box[1] / view.scale - height - 8)
        pen.rounded_rectangle((x, y, x + width + 8, y + height + 5), 4, KNOWN if word else UNKNOWN)
        pen.text((x + 4, y + 1), text, "white", font)
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size)  # it has far more alphabets than Pillow's own
    except OSError:
        return ImageFont.load_default(size)
