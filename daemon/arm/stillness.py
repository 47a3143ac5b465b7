"""Waiting for a scene in which nothing moves."""

import time
from collections.abc import Callable

from ...learner.errors import Refused
from ...learner.vision.change import changed
from ..perception.views import View

STILL_S = 0.3
LOOKS = 3  # within that time, so that a waving hand is not caught at the same place twice
PATIENCE_S = 1.5
CHANGED_SHARE = 0.0008  # of the picture: about 16 by 16 pixels of 640 by 480

NOT_STILL = "something is moving on the table; take your hands away and ask again"


def differ(first: View, second: View) -> bool:
    return changed(first.picture, second.picture, share=CHANGED_SHARE)


def still_views(
    fresh: Callable[[], View], pause: Callable[[float], None] = time.sleep, still_s: float = STILL_S
) -> tuple[View, View]:
    """The first and last views of a time in which nothing changed."""
    give_up = time.monotonic() + PATIENCE_S
    views = [fresh()]
    while len(views) <= LOOKS:
        pause(still_s / LOOKS)
        views.append(fresh())
        if differ(views[0], views[-1]):
            if time.monotonic() > give_up:
                raise Refused("scene_changing", NOT_STILL)
            views = views[-1:]
    return views[0], views[-1]
