"""What every device has in common, and keeping one connected."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal, Protocol

from .threads import RestartingThread

log = logging.getLogger(__name__)

CHECK_EVERY_S = 0.5
CONNECTING = "still connecting"


class DeviceError(Exception):
    """A device is missing or failed."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}; {cure}")
        self.cause = cause
        self.cure = cure


class Device(Protocol):
    """Each call returns within its deadline, and raises nothing but DeviceError."""

    def open(self) -> None: ...

    def check(self) -> None:
        """Raise if the device has gone."""

    def close(self) -> None:
        """Safe to call at any time, and more than once."""


@dataclass(frozen=True)
class DeviceState:
    driver: str
    state: Literal["ready", "missing", "off"]
    cause: str | None = None
    cure: str | None = None


class Link[D: Device]:
    """Keeps a device open from a thread of its own, and says why when it is not. No device means "off"."""

    def __init__(self, kind: str, driver: str, device: D | None) -> None:
        self.kind = kind
        self.device = device
        self.on_change: Callable[[DeviceState], None] = lambda state: None
        if device is None:
            self.state = DeviceState(driver, "off", "none is configured", f"set {kind}.driver in the config")
        else:
            self.state = DeviceState(driver, "missing", CONNECTING, "wait a moment")
        self._tried = threading.Event()
        self._closing = threading.Event()
        self.thread = RestartingThread(kind, self._keep_open)

    def start(self) -> None:
        if self.device is not None:
            self.thread.start()

    def close(self) -> None:
        self._closing.set()
        if self.thread.is_alive():
            self.thread.join(3)

    def require(self) -> D:
        """The open device, or a DeviceError that says why there is none."""
        if self.device is not None:
            self._tried.wait(2)
        state = self.state
        if self.device is None or state.state != "ready":
            raise DeviceError(f"{self.kind}: {state.cause}", str(state.cure))
        return self.device

    @contextmanager
    def use(self) -> Iterator[D]:
        """The open device. A failure inside the block starts a reconnection, and is raised with the device's kind."""
        device = self.require()
        try:
            yield device
        except DeviceError as error:
            self._lost(error)
            raise DeviceError(f"{self.kind}: {error.cause}", error.cure) from error

    def _attend(self, device: D) -> None:
        """One round of looking after an open device."""
        if not self._closing.wait(CHECK_EVERY_S):
            device.check()

    def _keep_open(self) -> None:
        while (device := self.device) is not None and not self._closing.is_set():
            try:
                device.open()
                self._report(DeviceState(self.state.driver, "ready"))
                while self.state.state == "ready" and not self._closing.is_set():
                    self._attend(device)
            except DeviceError as error:
                self._lost(error)
            except (Exception, SystemExit) as error:  # a fault in a driver must not end the reconnecting
                cause = f"the driver failed ({error!r})"
                if cause != self.state.cause:
                    log.exception("%s: %s", self.kind, cause)
                self._lost(DeviceError(cause, "replug the device, and report this with the log"))
            with suppress(DeviceError):
                device.close()
            self._closing.wait(CHECK_EVERY_S)

    def _lost(self, error: DeviceError) -> None:
        self._report(DeviceState(self.state.driver, "missing", error.cause, error.cure))

    def _report(self, state: DeviceState) -> None:
        changed, self.state = state != self.state, state
        self._tried.set()
        if changed:
            level = logging.INFO if state.state == "ready" else logging.WARNING
            log.log(level, "%s: %s", self.kind, f"{state.cause}; {state.cure}" if state.cause else "ready")
            self.on_change(state)
