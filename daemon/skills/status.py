"""How the robot is. Nothing here waits."""

import threading
from collections.abc import Callable, Sequence

from ...learner.errors import Refused
from ..arm.control import ArmControl
from ..lessons.jobs import Jobs
from ..perception.table import TableRecord
from ..runtime import replies
from ..runtime.config import LiveConfig
from ..runtime.devices import Devices
from ..speech.speech_input import SpeechInput
from .hands_free import HandsFree


class StatusReporter:
    def __init__(
        self,
        config: LiveConfig,
        closing: threading.Event,
        jobs: Jobs,
        devices: Devices,
        arm: ArmControl,
        input: SpeechInput,
        table: TableRecord,
        hands_free: HandsFree,
        notices: Callable[[], Sequence[str | None]],
    ) -> None:
        self._config, self._closing, self._jobs, self._devices = config, closing, jobs, devices
        self._arm, self._input, self._table, self._hands_free = arm, input, table, hands_free
        self._notices = notices

    @property
    def problem(self) -> Refused:
        """Why it is not ready, if it is not."""
        return Refused("stopping", "showtell is shutting down") if self._closing.is_set() else self._jobs.problem

    def status(self) -> replies.Status:
        vocabulary = self._jobs.vocabulary
        return replies.Status(
            state="stopping" if self._closing.is_set() else self._jobs.state,
            engine=self._config.now.engine,
            matcher=vocabulary.learner.matcher_name if vocabulary else self._config.now.matcher,
            words=len(vocabulary.rows) if vocabulary else 0,
            lessons=vocabulary.lesson_count if vocabulary else 0,
            revision=self._jobs.store.revision,
            devices={**self._devices.states(), "arm": self._arm.state},
            arm=self._arm.status(),
            mock=self._config.now.mock,
            hands_free=self._hands_free.on,
            listening=self._input.listening,
            table=self._table.region,
            notices=list(filter(None, self._notices())),
        )
