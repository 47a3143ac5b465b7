"""Pictures to look at, from the camera or from a file."""

import time
from dataclasses import dataclass

from ...learner import media
from ...learner.percepts import Picture, Shrunk, Sighting, Size
from ..lessons.jobs import Jobs
from ..runtime.clock import unix_time
from ..runtime.devices import Devices


@dataclass(frozen=True, eq=False)
class View:
    """A frame from the camera (`live`) or a file."""

    picture: Picture  # shrunk, if it was large
    size: Size  # that it had
    live: bool
    taken_at: float

    @property
    def time(self) -> float | None:
        return unix_time(self.taken_at) if self.live else None

    @property
    def scale(self) -> float:
        return Shrunk(self.picture, self.size).scale


class Views:
    def __init__(self, devices: Devices, jobs: Jobs) -> None:
        self._devices, self._jobs = devices, jobs

    @property
    def camera(self) -> str:
        """Which camera this is, and in which mode."""
        return self._devices.camera.identity

    @property
    def has_camera(self) -> bool:
        return self._devices.camera.state.state == "ready"

    def take(self, image: bytes | None = None) -> View:
        """The file, or else a frame taken after this call began."""
        if image is not None:  # decoded on the worker, so that many large ones at once cannot fill the memory
            return self._jobs.run(lambda _: View(*media.read_picture(image), live=False, taken_at=time.monotonic()))
        frame = self._devices.camera.fresh()
        return View(media.shrink(frame.pixels), frame.pixels.shape[1::-1], True, frame.taken_at)


def cut_off(sighting: Sighting, size: Size) -> bool:
    """Whether it runs out of a picture of this size."""
    x, y, width, height = sighting.box
    return min(x, y, size[0] - x - width, size[1] - y - height) < sighting.scale
