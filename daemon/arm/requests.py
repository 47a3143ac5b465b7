"""Giving the arm to one request at a time, and turning what goes wrong into refusals."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...hal.arm.limits import OutOfReach
from ...hal.arm.mover import Interrupted, Mover, Stalled
from ...learner.errors import Refused
from ..perception.views import Views
from ..runtime.caller import Caller
from .control import ArmControl
from .session import ArmSession
from .turns import Stop


class ArmRequests:
    def __init__(self, control: ArmControl, views: Views) -> None:
        self.control, self._views = control, views

    @contextmanager
    def session(self, caller: Caller, calibrating: bool = False) -> Iterator[ArmSession]:
        """The arm to oneself, once earlier requests are done."""
        with self.admit(caller) as stop, self.turn(stop, calibrating) as session:
            yield session

    @contextmanager
    def admit(self, caller: Caller) -> Iterator[Stop]:
        """From here on a halt reaches the request."""
        control = self.control
        stop = Stop(caller.gone, lambda: control.halt("the client that asked for the move hung up"))
        with control.turns.admit(stop):
            try:
                control.link.require()
                if control.latch.halted or control.closing:
                    raise self._halted()
                control.require_located()
                yield stop
            except Stalled as error:
                control.halt(str(error)).result()
                raise self._halted() from error
            except OutOfReach as error:
                raise Refused("out_of_reach", f"out of reach: {error}") from error
            except (Interrupted, Refused) as error:
                if stop.is_set():
                    raise self._halted() from error
                raise

    @contextmanager
    def turn(self, stop: Stop, calibrating: bool = False) -> Iterator[ArmSession]:
        control = self.control
        with control.turns.take(stop):
            with control.link.use() as arm:
                control.require_located()
                zeros = control.calibrations.zeros_in_use(arm, calibrating)
                mover = Mover(arm, control.settings.limits, stop, control.streaming, zeros)
            yield ArmSession(control, self._views, mover, stop)

    def _halted(self) -> Refused:
        if self.control.closing:
            return Refused("stopping", "showtell is shutting down")
        why = self.control.latch.halted or "it was told to stop"
        return Refused("halted", f"the arm is halted: {why}; when it is safe, run `showtell arm resume`")
