"""Teach, ask and find on arrays, in your own process. It learns as the daemon does, and stores nothing."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from . import finding, media, names
from .errors import Refused
from .learner import Learner
from .memory import Ranking, Setup
from .percepts import Box, Mask, Point, Prompt, Shrunk, Sighting

__all__ = ["Answer", "Recogniser", "Refused"]


@dataclass(frozen=True, eq=False)
class Answer:
    """One thing, in the pixels of the picture that was given."""

    name: str | None  # None is "I don't know"
    confidence: float
    scores: dict[str, float]  # each name's chance, best first
    box: Box
    centre: Point
    mask: Mask

    def __repr__(self) -> str:
        return f"Answer(name={self.name!r}, confidence={self.confidence:.2f}, box={self.box})"


class Recogniser:
    """Pictures are uint8 arrays or Pillow images. Use one from one thread at a time."""

    def __init__(self, engine: str = "default", *, bgr: bool = False, seed: int = 0, **options: Any) -> None:
        """Pictures are RGB, or with `bgr` in OpenCV's order. `options` are the engine's."""
        self._learner, self._bgr = Learner(Setup(seed=seed, options=options), engine), bgr
        self._engine = self._learner.engine
        for part in (self._engine, self._engine.segmenter):
            part.warm_up()

    def teach(
        self,
        name: str,
        image: ArrayLike,
        *,
        at: Point | None = None,
        box: Box | None = None,
        mask: ArrayLike | None = None,
    ) -> int:
        """Learn the thing at a pixel, in a box or under a mask; else the one thing shown. Gives the lesson's id."""
        name = names.clean(name)
        return self._learner.teach(self._learner.describe(self._select(self._read(image), at, box, mask)), name).lesson

    def ask(
        self, image: ArrayLike, *, at: Point | None = None, box: Box | None = None, mask: ArrayLike | None = None
    ) -> Answer:
        sighting = self._select(frame := self._read(image), at, box, mask)
        return self._answer(frame, sighting, self._engine.recognise(sighting))

    def find(self, name: str, image: ArrayLike) -> list[Answer]:
        """The things that go by a name, surest first."""
        if (word := self._learner.lexicon.named(names.clean(name))) is None:
            raise Refused("unknown_word", f'no word is called "{name}"; teach it first')
        frame = self._read(image)
        scene = self._engine.segmenter.scene(frame.picture)
        found = finding.find(self._engine, scene, word, partial(self._rank, frame, word=word))
        answers = ((self._answer(frame, each.sighting, each.ranking), each.chance) for each in found)
        return [replace(answer, name=self._name(word), confidence=chance) for answer, chance in answers]

    def look(self, image: ArrayLike) -> list[Answer]:
        """The known things, and the unknown ones that stand out."""
        frame = self._read(image)
        named = finding.look(self._engine, self._engine.segmenter.scene(frame.picture), partial(self._rank, frame))
        return [self._answer(frame, each.sighting, each.ranking) for each in named]

    def forget(self, lesson: int) -> None:
        if self._learner.lexicon.get(lesson) is None:
            raise Refused("unknown_lesson", f"there is no lesson {lesson}; give an id that `teach` returned")
        self._learner.put(lesson, None)

    def _read(self, image: Any) -> Shrunk:
        is_pillow = hasattr(image, "convert")  # whose palette or CMYK an array would not show
        pixels = np.asarray(image.convert("RGB") if is_pillow else image)
        channels = 1 if pixels.ndim == 2 else pixels.shape[2] if pixels.ndim == 3 else 0
        if pixels.dtype != np.uint8 or channels not in (1, 3, 4) or not pixels.size:
            cure = "give uint8 from 0 to 255, as height x width x 3"
            raise Refused("bad_image", f"the picture is {pixels.dtype} of shape {pixels.shape}; {cure}")
        order = [0, 0, 0] if channels == 1 else [0, 1, 2] if self._bgr and not is_pillow else [2, 1, 0]
        return Shrunk(media.shrink(np.ascontiguousarray(np.atleast_3d(pixels)[..., order])), pixels.shape[1::-1])

    def _select(self, frame: Shrunk, at: Point | None, box: Box | None, mask: ArrayLike | None) -> Sighting:
        if mask is not None:
            if at is not None or box is not None or np.shape(mask) != frame.size[::-1]:
                raise Refused("bad_request", "give a mask alone, with the picture's height and width")
            if not (own := _resized(np.asarray(mask) > 0, frame.picture.shape[1::-1])).any():
                raise Refused("nothing_there", "the mask is empty; make it true where the thing is")
            return _placed(Sighting.cut(frame.picture, own), frame)
        if at is None and box is None:
            return _placed(self._engine.segmenter.portrait(frame.picture), frame)
        prompt = Prompt(_whole(at, 2), _whole(box, 4)).within(*frame)
        return _placed(self._engine.segmenter.outline(frame.picture, prompt), frame)

    def _rank(self, frame: Shrunk, sighting: Sighting, word: int | None = None) -> Ranking:
        return finding.ranked(self._engine, _placed(sighting, frame), word)

    def _answer(self, frame: Shrunk, sighting: Sighting, ranking: Ranking) -> Answer:
        sighting, mask = _placed(sighting, frame), _resized(sighting.over(frame.picture), frame.size)
        scores = dict(zip(map(self._name, ranking.words.tolist()), ranking.scores.tolist(), strict=True))
        name = None if ranking.answer is None else self._name(ranking.answer)
        return Answer(name, ranking.confidence, scores, sighting.box, sighting.centre, mask)

    def _name(self, word: int) -> str:
        return self._learner.lexicon.names(word)[0]


def _placed(sighting: Sighting, frame: Shrunk) -> Sighting:
    return replace(sighting, scale=frame.scale)


def _whole(numbers: Any, count: int) -> Any:
    if numbers is not None and np.shape(numbers) != (count,):
        raise Refused("bad_request", "`at` is (x, y), and `box` is (x, y, width, height)")
    return None if numbers is None else tuple(round(float(number)) for number in numbers)


def _resized(mask: Mask, size: tuple[int, ...]) -> Mask:
    return cv2.resize(mask.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST_EXACT) > 0
