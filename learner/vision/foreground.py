"""Which pixels are things, and which are table, lit or shaded.

A pixel that no change of light could make of the table is a thing. One that is only darker or lighter may be a shadow
or a grey thing, and its edges decide: a thing's are sharp and a shadow's are soft. On a recorded table, so does
the pattern, which a thing hides.
"""

import cv2
import numpy as np

from ..percepts import Array, Mask, Picture
from .backdrop import Backdrop
from .shapes import grown, rim_of, shrunk, square

DARKEST_SHADE, BRIGHTEST_GLARE = -0.6, 0.35  # as shares of the table's own brightness
SHARP = 0.62  # the share of an edge's rise over 7 pixels that a sharp one makes within 3
FAINTEST_SHADOW = -0.15  # the pattern also shows through a glass, which darkens it less
SAME_PATTERN = 0.8  # a correlation
NOISE = 4, 3  # a contrast is faint up to so many grey levels, and so many times the table's grain
TINTED = 0.13, 3.5, 3.5  # the tint that a shadow may have: by its contrast, in levels, and by the table's own tint
PLAINLY = 2.5  # times a faint contrast, at which what is too dark or bright for shade is surely a thing
EDGE = 0.7, 0.35, 1.2  # of the most contrast near an edge, the least inside and most outside; its step, in faint ones
_THING = 2  # the watershed's marker for things; the table's is 1


def foreground(picture: Picture, backdrop: Backdrop, recorded: bool = False) -> Mask:
    """With a `recorded` table, its own edges may have moved by a pixel."""
    bare = backdrop.picture
    if recorded:
        low, high = cv2.erode(bare, square(3)), cv2.dilate(bare, square(3))
        patterned = cv2.compare(cv2.subtract(high, low), (16,) * 3, cv2.CMP_GT)
        bare = cv2.copyTo(cv2.min(cv2.max(picture, low), high), patterned, bare.copy())
    table = np.array(cv2.split(bare), np.float32)
    change = np.array(cv2.split(picture), np.float32) - table
    table += 8
    lighter, level = change.sum(axis=0), table.sum(axis=0)
    shade = lighter / level
    table *= shade
    change -= table
    tint = np.abs(change, out=change).max(axis=0)
    lighter /= 3
    contrast = np.abs(lighter)

    faint = NOISE[0] + NOISE[1] * backdrop.grain
    coloured = tint > TINTED[0] * contrast + (TINTED[1] + TINTED[2] * backdrop.tint)
    certain = coloured | (((shade < DARKEST_SHADE) | (shade > BRIGHTEST_GLARE)) & (contrast > PLAINLY * faint))
    differs = certain | (contrast > faint)
    if not differs.any():
        return differs
    relief = cv2.convertScaleAbs(np.maximum(lighter + 170, 0), alpha=0.75)
    rise, wide_rise = (cv2.morphologyEx(relief, cv2.MORPH_GRADIENT, square(side)) for side in (3, 7))
    sharp = cv2.addWeighted(rise, 1, wide_rise, -SHARP, 0) > 0.2 * faint
    beyond = grown(_from_outside(differs & ~certain & ~(sharp & (rise > faint))), 5) & ~certain
    differs &= ~beyond
    seeds = certain | (differs & sharp & _stands_out(cv2.convertScaleAbs(cv2.max(contrast, tint)), faint))
    found = _flooded(picture, seeds, ~differs)
    darker = found & ~coloured & (shade < FAINTEST_SHADOW)
    return _without_shadows(found, darker, picture, backdrop.picture) if recorded and darker.any() else found


def _without_shadows(found: Mask, darker: Mask, picture: Picture, bare: Picture) -> Mask:
    """However sharp a shadow is, the table's pattern shows in it."""
    now, before = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY).astype(np.float32) for each in (picture, bare))
    now, before = (each - cv2.blur(each, (3, 3)) for each in (now, before))
    both, own, tables = (cv2.blur(each, (7, 7)) for each in (now * before, now * now, before * before))
    patterned = darker & (tables > 2) & (both > SAME_PATTERN * np.sqrt(np.abs(own * tables)))
    if not (shadow := grown(shrunk(patterned, 3), 15) & darker).any():
        return found
    rest = found & ~shadow
    return rest & (grown(shrunk(rest, 3), 3) | ~grown(shadow, 5))  # nor is its rim left behind


def _stands_out(contrast: Array, faint: float) -> Mask:
    """The inner side of an edge whose outer side is bare table."""
    most, least = cv2.dilate(contrast, square(5)), cv2.erode(contrast, square(5))
    inner = cv2.addWeighted(contrast, 1, most, -EDGE[0], 0) > 0
    return inner & (cv2.addWeighted(most, EDGE[1], least, -1, 0) > 0) & (cv2.subtract(most, least) > EDGE[2] * faint)


def _from_outside(shaded: Mask) -> Mask:
    """Stretches of shade that run along much of the rim: a fold in the cloth, or the shadow of someone beside it."""
    long = 0.4 * min(shaded.shape)
    if np.count_nonzero(rim_of(shaded)) < long:
        return np.zeros_like(shaded)
    count, labels = cv2.connectedComponents(shaded.view(np.uint8), connectivity=4)
    outside = np.bincount(rim_of(labels), minlength=count) >= long / 2
    outside[0] = False
    return outside.take(labels)


def _flooded(picture: Picture, things: Mask, table: Mask) -> Mask:
    """Give each undecided pixel to the side that reaches it over the gentler slope."""
    markers = np.pad(things.view(np.uint8) * np.uint8(_THING) + table.view(np.uint8), 1).astype(np.int32)
    cv2.watershed(cv2.copyMakeBorder(picture, 1, 1, 1, 1, cv2.BORDER_REPLICATE), markers)
    markers = markers[1:-1, 1:-1]
    # The watershed's own lines go to the thing only where they close a gap in it.
    found = markers == _THING
    return found | ((markers < 0) & shrunk(grown(found, 3), 3))
