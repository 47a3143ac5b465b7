"""What the PyAudio microphone and speaker share: finding the device by name, and finding it again."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..device import DeviceError
from ..nodes import require_access
from . import cards
from .portaudio import START_S, Kind, PortAudio, SoundDevice

# Listing opens every sound device, which some answer with a click. So while nothing is seen to change, a missing
# device is looked for often only at first.
SOON_S, EAGER_FOR_S, SELDOM_S = 2, 60, 30
PI_OUTPUTS = ("bcm2835", "vc4-hdmi")


def choose(devices: list[SoundDevice], name: str | None, kind: Kind) -> SoundDevice:
    """The default device, or that with exactly this name, or the only one whose name contains it."""
    if name is None:
        matches = _added_to_a_pi(devices) or [device for device in devices if device.default] or devices[:1]
    else:
        matches = [device for device in devices if name == device.name]
        matches = matches or [device for device in devices if name.casefold() in device.name.casefold()]
    if len(matches) > 1:
        raise DeviceError(f"{name!r} fits {_names(matches)}", f"give more of the name in {kind}.device")
    if matches:
        return matches[0]
    for node in cards.pcm_nodes(kind):
        require_access(node)
    if devices:
        raise DeviceError(f"none is called {name!r}", f"plug it in, or set {kind}.device to one of {_names(devices)}")
    raise DeviceError("none was found", f"plug one in, or stop the program that holds it, or set {kind}.driver to none")


def _added_to_a_pi(devices: list[SoundDevice]) -> list[SoundDevice]:
    """Left to itself, ALSA takes a Raspberry Pi's jack or HDMI port, even with a USB speaker or a HAT plugged in."""
    hardware = [device for device in devices if "(hw:" in device.name]
    added = [device for device in hardware if not device.name.startswith(PI_OUTPUTS)]
    return added[:1] if added != hardware and not cards.default_was_chosen() else []


def _names(devices: list[SoundDevice]) -> str:
    return ", ".join(repr(device.name) for device in devices)


class Endpoint:
    def __init__(self, kind: Kind, name: str | None, channels: int) -> None:
        self._kind = kind
        self._name = name
        self._channels = channels
        self._port = PortAudio()
        self._turn = threading.Lock()
        self._device: SoundDevice | None = None
        self._cards: object = None
        self._missing: DeviceError | None = None
        self._changed_at = self._retry_at = 0.0

    def open(self) -> None:
        if self._missing and cards.fingerprint() == self._cards and time.monotonic() < self._retry_at:
            raise DeviceError(self._missing.cause, self._missing.cure)
        with self._my_turn():
            self._find()

    def check(self) -> None:
        if self._turn.acquire(blocking=False):  # a device in use is checked by its use
            try:
                self._current()
            finally:
                self._turn.release()

    def close(self) -> None:
        self._device = None
        self._port.close()

    @contextmanager
    def _using(self) -> Iterator[SoundDevice]:
        with self._my_turn():
            yield self._current()

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=START_S):
            raise DeviceError("another command is using it", "try again when that has ended")
        try:
            yield
        finally:
            self._turn.release()

    def _current(self) -> SoundDevice:
        if self._device is None or not self._port.running:
            raise DeviceError("the connection to it was lost", "wait for it to reconnect")
        return self._device if cards.fingerprint() == self._cards else self._find()  # indexes move with the cards

    def _find(self) -> SoundDevice:
        seen, now = cards.fingerprint(), time.monotonic()
        if seen != self._cards or not self._missing:
            self._cards, self._changed_at = seen, now
        try:
            device = choose(self._port.devices(self._kind), self._name, self._kind)
            if device.channels < self._channels:
                cure = f"set {self._kind}.channel to at most {device.channels - 1}"
                raise DeviceError(f"{device.name!r} has no channel {self._channels - 1}", cure)
        except DeviceError as error:
            self._missing, self._device = error, None
            self._retry_at = now + (SOON_S if now - self._changed_at < EAGER_FOR_S else SELDOM_S)
            raise
        self._missing, self._device = None, device
        return device
