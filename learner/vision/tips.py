"""The thin tip of a long thing, such as a screwdriver's shaft, which is too fine for the mask head."""

import cv2
import numpy as np

from ..percepts import Mask, Picture
from .shapes import grown

LONG = 2  # times its breadth, for a thing to be searched for tips
LONGEST_TIP, THICKEST_TIP = 1.5, 0.5  # as shares of the thing's length, and of its breadth
BREADTH = 16  # the thing's, in the pixels of the strip that is searched
CONTRAST = 30  # grey levels by which a tip differs from the ground, and by less than which its two sides do


def with_tips(frame: Picture, mask: Mask) -> Mask:
    """A tip runs straight on from one end, over plain ground, and stops. So a cable or a crack is none."""
    outlines = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return mask
    middle, sides, degrees = cv2.minAreaRect(np.concatenate(outlines))
    breadth, length = sorted(sides)
    if length < LONG * breadth or breadth < BREADTH / 4:
        return mask
    scale, angle = breadth / BREADTH, np.radians(degrees + 90 * (sides[0] < sides[1]))
    for way in (1, -1):
        along, across = way * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        place = np.column_stack([scale * along, scale * across, middle + length / 2 * along - breadth * across])
        size = round(LONGEST_TIP * length / scale), 2 * BREADTH + 1
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        if (tip := _tip(cv2.warpAffine(frame, place, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))).any():
            mask = mask | (cv2.warpAffine(tip * np.float32(1), place, frame.shape[1::-1]) > 0.5)
    return mask


def _tip(strip: Picture) -> Mask:
    """The strip begins at the thing's end, and leads away from it to the right."""
    above, below = strip[[0, -1]].astype(np.float32)
    differs = np.abs(strip - (above + below) / 2).max(axis=2) > CONTRAST
    plain = np.abs(above - below).max(axis=1) < CONTRAST
    end = int(grown(differs, 3).any(axis=0).argmin())
    differs[:, end:] = False
    is_thin = differs.sum() < THICKEST_TIP * BREADTH * end
    is_straight = not differs[np.abs(np.arange(len(strip)) - BREADTH) > BREADTH / 2].any()
    return differs & (end > BREADTH / 2 and plain[: end + 2].all() and is_thin and is_straight)
