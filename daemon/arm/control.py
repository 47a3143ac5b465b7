"""The arm as the rest of the daemon sees it: who may move it, and halting it."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...hal.arm.limits import OutOfReach
from ...hal.arm.mover import Interrupted, Mover, Stalled
from ...hal.arm.settings import ArmSettings
from ...hal.device import DeviceState
from ...hal.links import arm_link
from ...learner.errors import Refused
from ...learner.percepts import Point
from ..actions import Naming
from ..caller import Caller
from . import actions
from .calibration import AGAIN, Calibration
from .errand import Errand
from .guide import Guide
from .latch import Latch
from .replies import ArmState, Moved
from .targets import Wanted, understand
from .turns import Stop, Turns

if TYPE_CHECKING:
    from ..robot import Robot

log = logging.getLogger(__name__)

HOLD_WAIT_S = 1.0  # for a move to end once it has been told to; only a silent bus takes this long


class ArmControl:
    def __init__(self, settings: ArmSettings, robot: Robot) -> None:
        self.settings, self.robot = settings, robot
        self.link = arm_link(settings, robot.world)
        self.link.on_change = lambda state: robot.events.publish("device", device="arm", **vars(state))
        self.latch = Latch.load(robot.folder / "arm.json")
        self.guide = Guide(self)
        self._calibration_file = robot.folder / "calibration.json"
        self._calibration = Calibration.load(self._calibration_file)
        self._turns = Turns()
        self._streaming = threading.Lock()
        self._brake = ThreadPoolExecutor(1, "brake")  # a halt queues behind nothing but other halts
        self._closing = False

    def start(self) -> None:
        self.link.start()

    def close(self) -> None:
        """The arm holds where it is."""
        self._closing = True
        self._turns.drop_all()
        if self.latch.moving:
            self.halt("the daemon was shut down in the middle of a move").result()
        self.link.close()

    @property
    def state(self) -> DeviceState:
        return self.link.state

    @property
    def busy(self) -> bool:
        """Whether the arm, or a calibration's marker, may be in the camera's view."""
        return bool(self._turns) or self.guide.active

    def status(self) -> dict[str, Any]:
        return self.report().model_dump()

    def report(self) -> ArmState:
        calibration, arm = self._calibration, self.link.device
        if calibration and calibration.arm != self.settings.identity:
            calibration = None
        return ArmState(
            calibrated=calibration is not None,
            error_mm=calibration and round(calibration.error_mm, 2),
            calibrating=self.guide.active,
            halted=self.latch.halted is not None,
            why=self.latch.halted,
            located=arm is not None and arm.located,
            moving=self.latch.moving,
            carrying=self.latch.carrying,
            queued=max(0, len(self._turns) - 1),
        )

    def announce(self) -> None:
        self.robot.events.publish("arm", **self.status())

    def point(
        self, word: int | Naming, at: Point | None = None, object: int | None = None, caller: Caller | None = None
    ) -> Moved:
        """Returns once the arm has parked again. `word` is a word's id, or how a command gives one."""
        with self._errand_for(word, at, object, caller) as (errand, wanted):
            return self._told("pointed", actions.point(errand, wanted))

    def pick(
        self,
        word: int | Naming,
        at: Point | None = None,
        object: int | None = None,
        caller: Caller | None = None,
        to: Point | None = None,
    ) -> Moved:
        with self._errand_for(word, at, object, caller) as (errand, wanted):
            return self._told("picked", actions.pick(errand, wanted, to))

    def halt(self, why: str) -> Future[None]:
        """Waits for nothing: no goal is sent after this. The future ends when the arm holds and the disk knows."""
        if news := self.latch.halted is None:
            self.latch.halted = why
        self._turns.drop_all()
        return self._brake.submit(self._held, why if news else None)

    def resume(self, parked: bool = False) -> None:
        """Moves nothing. `parked` is a person's word that an arm with no feedback rests in its park pose."""
        self._brake.submit(lambda: None).result()
        if parked:
            with self.link.use() as arm:
                arm.confirm_parked()
        if self.link.state.state == "ready":
            self._require_located()
        self.latch.halted = None
        self.latch.save()
        self.announce()

    def release(self) -> None:
        """It stays halted afterwards, as someone's hands are on it."""
        self.link.require()
        self.halt("it was released").result()
        with self._streaming, self.link.use() as arm:
            arm.release()
        self.latch.carrying = False
        self.latch.save()
        self.announce()

    def require_calibration(self) -> Calibration:
        if self._calibration is None:
            raise Refused("not_calibrated", "the arm does not move until it is calibrated; run `showtell calibrate`")
        if self._calibration.arm != self.settings.identity:
            raise Refused("not_calibrated", f"the arm's settings have changed since it was calibrated; {AGAIN}")
        return self._calibration

    def adopt(self, calibration: Calibration) -> None:
        with self.robot.mind.store.unwritable():
            calibration.save(self._calibration_file)
        self._calibration = calibration

    @contextmanager
    def errand(self, caller: Caller) -> Iterator[Errand]:
        """The arm to oneself, once earlier requests are done."""
        with self._request(caller) as stop, self._turn(stop) as errand:
            yield errand

    @contextmanager
    def _errand_for(
        self, word: int | Naming, at: Point | None, number: int | None, caller: Caller | None
    ) -> Iterator[tuple[Errand, Wanted]]:
        naming, caller = Naming(word=word) if isinstance(word, int) else word, caller or Caller()
        with self._request(caller) as stop:
            self.require_calibration()  # before anyone is asked to speak
            wanted = understand(self.robot, naming, at, number, replace(caller, gone=stop))
            with self._turn(stop) as errand:
                yield errand, wanted

    @contextmanager
    def _request(self, caller: Caller) -> Iterator[Stop]:
        stop = Stop(caller.gone, lambda: self.halt("the client that asked for the move hung up"))
        with self._turns.admit(stop):
            try:
                self.link.require()
                if self.latch.halted or self._closing:
                    raise self._halted()
                self._require_located()
                yield stop
            except Stalled as error:
                self.halt(str(error)).result()
                raise self._halted() from error
            except OutOfReach as error:
                raise Refused("out_of_reach", f"out of reach: {error}") from error
            except (Interrupted, Refused) as error:
                if stop.is_set():
                    raise self._halted() from error
                raise

    @contextmanager
    def _turn(self, stop: Stop) -> Iterator[Errand]:
        with self._turns.take(stop):
            with self.link.use() as arm:
                self._require_located()
                mover = Mover(arm, self.settings.limits, stop, self._streaming)
            yield Errand(self, mover, arm.tick_s, stop)

    def _require_located(self) -> None:
        if not self.link.require().located:
            cure = "put it in its park pose, then run `showtell arm resume --parked`"
            raise Refused("not_parked", f"this arm cannot tell where it is, and makes its first move fast; {cure}")

    def _halted(self) -> Refused:
        if self._closing:
            return Refused("stopping", "showtell is shutting down")
        why = self.latch.halted or "it was told to stop"
        return Refused("halted", f"the arm is halted: {why}; when it is safe, run `showtell arm resume`")

    def _held(self, news: str | None) -> None:
        if self._streaming.acquire(timeout=HOLD_WAIT_S):
            self._streaming.release()
        self.guide.cancel()
        if news:
            self.latch.save()
            log.warning("arm: halted: %s", news)
            self.announce()

    def _told(self, event: str, moved: Moved) -> Moved:
        self.robot.events.publish(event, **vars(moved))
        return moved
