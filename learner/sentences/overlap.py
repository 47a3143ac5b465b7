"""What sentences have in common by sound. Between lessons of unlike things that is a pattern, and the rest a name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..matchers.default.sounds import FRAME_S, fast_frames, spoken
from ..matchers.default.spotting import Stretch
from ..matchers.default.warp import cheapest, path
from ..memory import Features
from ..percepts import Array
from ..weights import thresholds

LEVEL = 0.75  # the quantile of a sentence's cosines that stands for its shared words
SHORTEST_NAME = 10  # frames; a shorter difference is between names that are partly alike


class Overlap(NamedTuple):
    """How one sentence agrees with another, frame by frame, when they are aligned from end to end."""

    first: int  # the frame at which its speech begins
    cosines: Array

    @property
    def relative(self) -> Array:
        """About 1 in the shared words, however unlike the two voices are."""
        return self.cosines / max(float(np.quantile(self.cosines, LEVEL)), 0.1)

    @property
    def agreement(self) -> float:
        """The mean cosine, but for the stretch where they differ most."""
        shared = np.delete(self.cosines, _gap(self.relative))
        return float(shared.sum() / max(1, len(shared)))

    @property
    def difference(self) -> float:
        """How far that stretch falls short of being shared. It is about 0 for the same sentence twice."""
        return float(np.sum(thresholds("hearing")["shared"] - self.relative[_gap(self.relative)]))


class Alignment(NamedTuple):
    """Of two sentences, each with the other."""

    one: Overlap
    other: Overlap

    @property
    def agreement(self) -> float:
        return min(each.agreement for each in self)

    @property
    def difference(self) -> float:
        return (self.one.difference + self.other.difference) / 2

    def is_pattern(self, alike: bool) -> bool:
        """If the two things are `alike`, it may well be one name twice, and the difference must be plainer."""
        agreement, *differences = thresholds("hearing")["pattern"]
        return self.agreement > agreement and self.difference > differences[alike]


def align(one: Features, other: Features) -> Alignment:
    own = spoken(one), spoken(other)
    cosines = fast_frames(one[own[0]]) @ fast_frames(other[own[1]]).T
    weights = np.ones(len(cosines)), np.ones(cosines.shape[1])
    rows, columns = path(1 - cosines, *weights, cheapest(1 - cosines, *weights)).T[:2]
    overlaps = (
        Overlap(part.start, np.bincount(frames, cosines[rows, columns]) / np.bincount(frames))
        for part, frames in zip(own, (rows, columns), strict=True)
    )
    return Alignment(*overlaps)


def differing(own: Sequence[Overlap]) -> Stretch:
    """Where one sentence differs from most of the others. Two names may begin or end alike by chance."""
    gap = _gap(np.median([each.relative for each in own], axis=0), SHORTEST_NAME)
    return Stretch(FRAME_S * (own[0].first + gap.start), FRAME_S * (own[0].first + gap.stop))


def _gap(relative: Array, least: int = 0) -> slice:
    """The run of at least so many frames that falls furthest short of being shared, in sum."""
    shortfall, least = np.r_[0, np.cumsum(thresholds("hearing")["shared"] - relative)], min(least, len(relative))
    starts = shortfall[: len(shortfall) - least]
    last_start = int((shortfall[least:] - np.minimum.accumulate(starts)).argmax())
    return slice(int(starts[: last_start + 1].argmin()), last_start + least)
