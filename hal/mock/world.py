"""The one simulated world: a table, a room, and the cables of the devices."""

from ..audio import Samples
from ..device import DeviceError
from .room import MockRoom, Spoken
from .table import MockTable
from .voices import voice

KINDS = ("camera", "microphone", "speaker", "arm")


class World(MockTable):
    """Safe to use from any thread. What cannot be done is a ValueError that says why."""

    voice = staticmethod(voice)

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self.room = MockRoom(seed)
        self._plugged = dict.fromkeys(KINDS, True)

    def say(self, samples: Samples, rate: int, delay_s: float = 0) -> None:
        """Speak into the room. What is said while nobody listens waits for the next listener."""
        self.room.say(samples, rate, delay_s)

    @property
    def spoken(self) -> list[Spoken]:
        """The latest sounds that the speaker played, oldest first."""
        return self.room.spoken()

    def unplug(self, kind: str) -> None:
        self._plugged[_known(kind)] = False

    def plug(self, kind: str) -> None:
        self._plugged[_known(kind)] = True

    def plugged(self, kind: str) -> bool:
        return self._plugged[_known(kind)]

    def require_plugged(self, kind: str) -> None:
        if not self.plugged(kind):
            raise DeviceError("it is unplugged", f"run `showtell mock plug {kind}`")


def _known(kind: str) -> str:
    if kind not in KINDS:
        raise ValueError(f"there is no device {kind!r}; choose from {', '.join(KINDS)}")
    return kind
