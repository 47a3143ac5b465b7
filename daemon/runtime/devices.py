"""The camera, microphone and speaker that the config chooses."""

from functools import partial
from typing import Any

from ...hal.device import DeviceState, Link
from ...hal.links import camera_link, microphone_link, speaker_link
from ...hal.mock import World
from .config import Config
from .events import Events

_MAKERS: dict[str, Any] = {"camera": camera_link, "microphone": microphone_link, "speaker": speaker_link}


class Devices:
    def __init__(self, config: Config, world: World, events: Events) -> None:
        self.camera = camera_link(config.camera, world)
        self.microphone = microphone_link(config.microphone, world)
        self.speaker = speaker_link(config.speaker, world)
        self._config, self._world, self._events = config, world, events

    def start(self) -> None:
        for link in self.links():
            self._start(link)

    def close(self) -> None:
        for link in self.links():
            link.close()

    def links(self) -> list[Link[Any]]:
        return [self.camera, self.microphone, self.speaker]

    def states(self) -> dict[str, DeviceState]:
        return {link.kind: link.state for link in self.links()}

    def reconfigure(self, config: Config) -> None:
        """Reopen the devices whose settings have changed. If a driver cannot be made, nothing changes."""
        changed = [kind for kind in _MAKERS if getattr(config, kind) != getattr(self._config, kind)]
        for link in [_MAKERS[kind](getattr(config, kind), self._world) for kind in changed]:
            getattr(self, link.kind).close()
            setattr(self, link.kind, link)
            self._start(link)
        self._config = config

    def _start(self, link: Link[Any]) -> None:
        link.on_change = partial(self._announce, link.kind)
        link.start()

    def _announce(self, kind: str, state: DeviceState) -> None:
        self._events.publish("device", device=kind, **vars(state))
