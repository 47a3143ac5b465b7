"""Which object a command means."""

import time
from dataclasses import dataclass

from ...learner.errors import Refused
from ...learner.percepts import Box, Point, Prompt
from ..lessons.jobs import Jobs
from ..lessons.vocabulary import Vocabulary
from .tracker import TrackedSighting, Tracker, same_place
from .views import View, Views

JUST_NOW_S = 120  # for this long, a thing counts as just put down
POINT = ", or point with --at X,Y or --box X,Y,W,H"


@dataclass(frozen=True)
class Target:
    """How a command gives an object."""

    image: bytes | None = None
    at: Point | None = None
    object: int | None = None
    box: Box | None = None
    include: tuple[Point, ...] = ()
    exclude: tuple[Point, ...] = ()

    @property
    def prompt(self) -> Prompt:
        return Prompt(self.at, self.box, self.include, self.exclude)


class Selector:
    def __init__(self, jobs: Jobs, views: Views, tracker: Tracker) -> None:
        self._jobs, self._views, self._tracker = jobs, views, tracker

    def select(self, target: Target) -> TrackedSighting:
        view = self.camera_view(target)
        return self._jobs.run(lambda vocabulary: self.resolve(vocabulary, target, view))

    def select_with_view(self, target: Target) -> tuple[TrackedSighting, View]:
        """For an object's id, the view is the camera's now."""
        view = self.camera_view(target) or self._views.take(target.image)
        return self._jobs.run(lambda vocabulary: self.resolve(vocabulary, target, view)), view

    def camera_view(self, target: Target) -> View | None:
        """The frame that `resolve` needs, if any. It is waited for on the caller's thread."""
        if target.object is not None and (target.prompt or target.image is not None):
            raise Refused("bad_request", "an object's id already says which it is; leave out points, box and image")
        return self._views.take() if target.image is None and target.object is None else None

    def resolve(self, vocabulary: Vocabulary, target: Target, view: View | None) -> TrackedSighting:
        """By id, or a point or box; else a file's one thing, the only object, or the one just put down. Worker only."""
        tracker = self._tracker
        if target.object is not None:
            return tracker.recall(target.object)
        view = view or self._views.take(target.image)
        if target.prompt:
            return tracker.outline(vocabulary, view, target.prompt)
        if not view.live:
            return tracker.portrait(vocabulary, view)
        scene = tracker.survey(vocabulary, view)
        if len(scene) == 1:
            return scene[0]
        if not scene:
            raise Refused(
                "nothing_there", f"there is nothing on the table; put the thing where the camera sees it{POINT}"
            )
        if tracker.put_down and time.monotonic() - tracker.put_down[1] < JUST_NOW_S:
            for seen in scene:
                if same_place(seen.sighting, tracker.put_down[0].sighting):
                    return seen
        choices = ", ".join("--object {} (at {},{})".format(seen.id, *seen.sighting.centre) for seen in scene)
        raise Refused("which_object", f"there are {len(scene)} objects on the table; choose {choices}{POINT}")
