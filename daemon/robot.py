"""The robot's parts, put together."""

from __future__ import annotations

import logging
from concurrent.futures import Future
from pathlib import Path
from typing import Any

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

log = logging.getLogger(__name__)

FIXED_AT_START = ("state", "socket", "models", "threads", "question_minutes", "arm")


class Robot:
    def __init__(self, config: Config, folder: Path) -> None:
        self.config = config
        self.folder = folder
        self.config_notice: str | None = None  # why the last reload was not taken up in full
        self._on_trial: tuple[Config, Future[bool]] | None = None  # what worked, and whether the new one loads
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
        """If this raises, nothing has changed. An engine may still fail on the lessons: see `judge_trial`."""
        self.mind.make_learner(config)
        held = {key: getattr(self.config, key) for key in FIXED_AT_START}
        if config.mock != self.config.mock:
            held["camera"] = self.config.camera
        waiting = [key for key, value in held.items() if getattr(config, key) != value]
        worked = self._on_trial[0] if self._on_trial else self.config if self.mind.state != "failed" else None
        self._use(config.model_copy(update=held))
        self.config_notice = f"restart showtell to use the new {', '.join(waiting)} settings" if waiting else None
        self._on_trial = (worked, self.mind.worker.start(lambda: self.mind.state == "ready")) if worked else None

    @property
    def trial_ended(self) -> bool:
        return self._on_trial is not None and self._on_trial[1].done()

    def judge_trial(self) -> None:
        """Go back to the settings that worked, if the lessons did not load with the new ones."""
        trial, self._on_trial = self._on_trial, None
        if trial and not trial[1].result():
            self.config_notice = f"the config was not reloaded: {self.mind.problem}"
            log.warning("%s", self.config_notice)
            self._use(trial[0])

    def _use(self, config: Config) -> None:
        self.devices.reconfigure(config)
        self.config = config
        self.mind.reconfigure(config)

    def _notices(self) -> list[str]:
        parts: list[Any] = [*self.devices.links(), self.arm.link, self.voice, self.lookout, self.hands_free]
        return [*self.mind.notices(), *filter(None, [self.config_notice, *(part.thread.trouble for part in parts)])]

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
            notices=self._notices(),
        )
