"""The arm as the rest of the daemon sees it: its state, its calibration, and halting it."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ...hal.arm.settings import ArmSettings
from ...hal.device import DeviceState
from ...hal.links import arm_link
from ...hal.mock import World
from ...learner.errors import Refused
from ..lessons.store import Store
from ..runtime.events import Events
from .calibration import CalibrationRun
from .calibrations import Calibrations
from .latch import Latch
from .replies import ArmState
from .turns import Turns

log = logging.getLogger(__name__)

IDLE_S = 600  # after which a guided calibration is taken to be abandoned
HOLD_WAIT_S = 1.0  # for a move to end once it has been told to; only a silent bus takes this long


class ArmControl:
    def __init__(self, settings: ArmSettings, world: World, store: Store, events: Events) -> None:
        self.settings, self._events = settings, events
        self.link = arm_link(settings, world)
        self.link.on_change = lambda state: events.publish("device", device="arm", **vars(state))
        self.latch = Latch.load(store.folder / "arm.json")
        self.calibration_run: CalibrationRun | None = None
        self.calibrations = Calibrations(settings, store)
        self.turns = Turns()
        self.streaming = threading.Lock()
        self._brake = ThreadPoolExecutor(1, "brake")  # a halt queues behind nothing but other halts
        self.closing = False

    def start(self) -> None:
        self.link.start()

    def close(self) -> None:
        """The arm holds where it is."""
        self.closing = True
        self.turns.drop_all()
        if self.latch.moving:
            self.halt("the daemon was shut down in the middle of a move").result()
        self.link.close()

    @property
    def state(self) -> DeviceState:
        return self.link.state

    @property
    def calibrating(self) -> bool:
        run = self.calibration_run
        return run is not None and time.monotonic() - run.used_at < IDLE_S

    @property
    def busy(self) -> bool:
        """Whether the arm, or a calibration's marker, may be in the camera's view."""
        return bool(self.turns) or self.calibrating

    def status(self) -> dict[str, Any]:
        return self.report().model_dump()

    def report(self) -> ArmState:
        calibration, arm = self.calibrations.of_arm, self.link.device
        zeros = self.calibrations.zeros(arm) if arm and self.state.state == "ready" else None
        return ArmState(
            calibrated=calibration is not None,
            error_mm=calibration and round(calibration.error_mm, 2),
            zeros_deg=zeros.by_name if zeros else None,
            drop=tuple(calibration.to_pixels(calibration.drop(self.settings.drop_mm)).round()) if calibration else None,
            calibrating=self.calibrating,
            halted=self.latch.halted is not None,
            why=self.latch.halted,
            located=arm is not None and arm.located,
            moving=self.latch.moving,
            carrying=self.latch.carrying,
            queued=max(0, len(self.turns) - 1),
        )

    def announce(self) -> None:
        self._events.publish("arm", **self.status())

    def halt(self, why: str) -> Future[None]:
        """Waits for nothing: no goal is sent after this. The future ends when the arm holds and the disk knows."""
        if news := self.latch.halted is None:
            self.latch.halted = why
        self.turns.drop_all()
        return self._brake.submit(self._held, why if news else None)

    def resume(self, parked: bool = False) -> None:
        """Moves nothing. `parked` is a person's word that an arm with no feedback rests in its park pose."""
        self._brake.submit(lambda: None).result()
        if parked:
            with self.link.use() as arm:
                arm.confirm_parked()
        if self.link.state.state == "ready":
            self.require_located()
        self.latch.halted = None
        self.latch.save()
        self.announce()

    def release(self) -> None:
        """It stays halted afterwards, as someone's hands are on it."""
        self.link.require()
        self.halt("it was released").result()
        with self.streaming, self.link.use() as arm:
            arm.release()
        self.latch.carrying = False
        self.latch.save()
        self.announce()

    def require_located(self) -> None:
        if not self.link.require().located:
            cure = "put it in its park pose, then run `showtell arm resume --parked`"
            raise Refused("not_parked", f"this arm cannot tell where it is, and makes its first move fast; {cure}")

    def _held(self, news: str | None) -> None:
        if self.streaming.acquire(timeout=HOLD_WAIT_S):
            self.streaming.release()
        self.calibration_run = None
        if news:
            self.latch.save()
            log.warning("arm: halted: %s", news)
            self.announce()
