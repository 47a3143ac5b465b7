"""The robot's parts, put together."""

from __future__ import annotations

from pathlib import Path

from ..hal.mock import World
from . import replies
from .actions import Actions
from .arm.control import ArmControl
from .config import Config
from .devices import Devices
from .ears import Ears
from .events import Events
from .eyes import Eyes
from .floor import Floor
from .hands_free import HandsFree
from .lookout import Lookout
from .mind import Mind
from .voice import Voice

FIXED_AT_START = ("state", "socket", "models", "threads", "question_minutes", "arm")


class Robot:
    def __init__(self, config: Config, folder: Path) -> None:
        self.config = config
        self.folder = folder
        self.config_notice: str | None = None  # why the last reload was not taken up in full
        self.closing = False
        self.world = World()
        self.events = Events()
        self.mind = Mind(config, folder, self.events)
        self.devices = Devices(config, self.world, self.events)
        self.floor = Floor()
        self.eyes = Eyes(self.mind, self.devices)
        self.ears = Ears(self.devices, self.floor, self.events)
        self.voice = Voice(self.devices, self.floor, self.mind.store)
        self.actions = Actions(self)
        self.arm = ArmControl(config.arm, self)
        self.lookout = Lookout(self.mind, self.eyes, lambda: self.arm.busy)
        self.hands_free = HandsFree(self)

    def start(self) -> None:
        for part in (self.mind, self.devices, self.voice, self.arm, self.lookout, self.hands_free):
            part.start()

    def wind_down(self) -> None:
        """End what waits on the world, so that the requests in hand can finish."""
        if not self.closing:
            self.closing = True
            self.arm.close()
            self.hands_free.close()

    def close(self) -> None:
        self.wind_down()
        for part in (self.lookout, self.voice, self.devices, self.mind):
            part.close()

    def reconfigure(self, config: Config) -> None:
        self.mind.make_learner(config)  # a wrong engine is refused before anything changes
        held = {key: getattr(self.config, key) for key in FIXED_AT_START}
        if config.mock != self.config.mock:
            held["camera"] = self.config.camera
        waiting = [key for key, value in held.items() if getattr(config, key) != value]
        self.config_notice = f"restart showtell to use the new {', '.join(waiting)} settings" if waiting else None
        self.config = config.model_copy(update=held)
        self.mind.reconfigure(self.config)
        self.devices.reconfigure(self.config)

    def status(self) -> replies.Status:
        """Waits for nothing."""
        vocabulary = self.mind.vocabulary
        return replies.Status(
            state="stopping" if self.closing else self.mind.state,
            engine=self.config.engine,
            matcher=vocabulary.learner.matcher_name if vocabulary else self.config.matcher,
            words=len(vocabulary.rows) if vocabulary else 0,
            lessons=vocabulary.lesson_count if vocabulary else 0,
            revision=self.mind.store.revision,
            devices={**self.devices.states(), "arm": self.arm.state},
            arm=self.arm.status(),
            mock=self.config.mock,
            hands_free=self.hands_free.on,
            listening=self.ears.listening,
            table=self.eyes.region,
            notices=self.mind.notices() + ([self.config_notice] if self.config_notice else []),
        )
