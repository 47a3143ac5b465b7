"""What every device promises, and running one check."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..device import DeviceError

DEADLINE_S = 30  # for a check that needs no person
NOTICED_S = 5


class Cable(NamedTuple):
    """Each returns once it has been done."""

    unplug: Callable[[], object]
    plug: Callable[[], object]


@dataclass(frozen=True)
class Rig:
    device: Any
    settings: Any
    cable: Cable | None = None
    may_move: bool = False


class PromiseResult(NamedTuple):
    promise: str
    result: Literal["ok", "failed", "skipped"]
    detail: str = ""
    hung: bool = False


class Broken(Exception):
    """The driver does not keep a promise."""


class Skipped(Exception):
    """Says what the check needs."""


type Check = Callable[[Rig], None]  # its name is the promise


def expect(kept: object, otherwise: str) -> None:
    if not kept:
        raise Broken(otherwise)


def run(check: Check, rig: Rig) -> PromiseResult:
    promise, outcomes = check.__name__.replace("_", " "), []

    def attempt() -> None:
        try:
            with closing(rig.device):
                rig.device.open()
                check(rig)
            outcomes.append(PromiseResult(promise, "ok"))
        except Skipped as need:
            outcomes.append(PromiseResult(promise, "skipped", str(need)))
        except (Broken, DeviceError) as error:
            outcomes.append(PromiseResult(promise, "failed", str(error)))
        except BaseException as error:
            outcomes.append(PromiseResult(promise, "failed", f"it raised {error!r}, and may raise only DeviceError"))

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(None if rig.cable and check is it_reports_being_unplugged_and_comes_back else DEADLINE_S)
    return outcomes[0] if outcomes else PromiseResult(promise, "failed", f"a call took over {DEADLINE_S} s", hung=True)


def it_can_be_closed_twice_and_opened_again(rig: Rig) -> None:
    rig.device.check()
    rig.device.close()
    rig.device.close()
    rig.device.open()
    rig.device.check()


def it_reports_being_unplugged_and_comes_back(rig: Rig) -> None:
    if rig.cable is None:
        raise Skipped("it needs someone to pull the cable")
    rig.cable.unplug()
    try:
        error = _soon(rig.device.check, failing=True)
        rig.device.close()
    finally:
        rig.cable.plug()
    expect(error, f"`check` raised no DeviceError within {NOTICED_S} s")
    expect(error and error.cause and error.cure, "its DeviceError lacks a cause or a cure")
    if error := _soon(rig.device.open, failing=False):
        raise error
    rig.device.check()


def _soon(call: Callable[[], None], failing: bool) -> DeviceError | None:
    """Call until it fails, or until it works, for a few seconds. Gives the last call's error."""
    for _ in range(10 * NOTICED_S):
        error = None
        try:
            call()
        except DeviceError as caught:
            error = caught
        if (error is not None) == failing:
            break
        time.sleep(0.1)
    return error


CHECKS = [it_can_be_closed_twice_and_opened_again, it_reports_being_unplugged_and_comes_back]
