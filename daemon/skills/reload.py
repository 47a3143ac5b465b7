"""Taking up a changed config, and going back to the old one if the lessons do not load with it."""

import logging
from concurrent.futures import Future

from ..lessons.jobs import Jobs
from ..lessons.loader import Loader
from ..runtime.config import Config, LiveConfig
from ..runtime.devices import Devices

log = logging.getLogger(__name__)

FIXED_AT_START = ("state", "socket", "models", "phrases", "threads", "question_minutes", "arm")


class Reloader:
    def __init__(self, config: LiveConfig, jobs: Jobs, loader: Loader, devices: Devices) -> None:
        self.notice: str | None = None  # why the last reload was not taken up in full
        self._config, self._jobs, self._loader, self._devices = config, jobs, loader, devices
        self._on_trial: tuple[Config, Future[bool]] | None = None  # what worked, and whether the new one loads

    def reconfigure(self, config: Config) -> None:
        """If this raises, nothing has changed. An engine may still fail on the lessons: see `judge_trial`."""
        self._loader.make_learner(config)
        held = {key: getattr(self._config.now, key) for key in FIXED_AT_START}
        if config.mock != self._config.now.mock:
            held["camera"] = self._config.now.camera
        waiting = [key for key, value in held.items() if getattr(config, key) != value]
        worked = self._on_trial[0] if self._on_trial else self._config.now if self._jobs.state != "failed" else None
        self._use(config.model_copy(update=held))
        self.notice = f"restart showtell to use the new {', '.join(waiting)} settings" if waiting else None
        self._on_trial = (worked, self._jobs.worker.start(lambda: self._jobs.state == "ready")) if worked else None

    @property
    def trial_ended(self) -> bool:
        return self._on_trial is not None and self._on_trial[1].done()

    def judge_trial(self) -> None:
        """Go back to the settings that worked, if the lessons did not load with the new ones."""
        trial, self._on_trial = self._on_trial, None
        if trial and not trial[1].result():
            self.notice = f"the config was not reloaded: {self._jobs.problem}"
            log.warning("%s", self.notice)
            self._use(trial[0])

    def _use(self, config: Config) -> None:
        self._devices.reconfigure(config)
        old, self._config.now = self._config.now, config
        if (old.engine, old.matcher, old.engine_options) != (config.engine, config.matcher, config.engine_options):
            self._loader.reload()
