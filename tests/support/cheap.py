"""The plain engine without the mask head either, for the many tests that are not about seeing."""

from pathlib import Path

from showtell.learner.vision.segmenter import Segmenter

from .plain import ByColour


class ByColourAlone(ByColour):
    segmenter = Segmenter()


class Counting(ByColourAlone):
    """Adds a dot to the file of the option `log` for each thing that it is asked about."""

    def recognise(self, percept):
        with Path(self.setup.options["log"]).open("a") as log:
            log.write(".")
        return super().recognise(percept)
