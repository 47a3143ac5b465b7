"""The plain engine without the mask head either, for the many tests that are not about seeing."""

from showtell.learner.vision.segmenter import Segmenter

from .plain import ByColour


class ByColourAlone(ByColour):
    segmenter = Segmenter()
