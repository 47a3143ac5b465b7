"""A microphone through PyAudio, at its own sample rate."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from ..device import DeviceError
from ..settings import MicrophoneSettings
from .base import Samples
from .endpoint import Endpoint
from .portaudio import SILENCE_S, START_S, PortAudio
from .portaudio_child import DONE, RECORD

MOST_PACKETS = 500  # in one read, which a device with no clock would otherwise never end


class _Recording:
    def __init__(self, port: PortAudio, rate: int) -> None:
        self.rate = rate
        self._port = port
        self._unread = [port.receive(START_S)[1:]]  # so that whoever is told "listening" can speak at once
        self._heard_at = time.monotonic()

    def read(self, timeout_s: float = 1) -> Samples:
        packets, self._unread = self._unread, []
        patience_s = min(timeout_s, self._heard_at + SILENCE_S - time.monotonic())
        while len(packets) < MOST_PACKETS and self._port.waiting(0 if packets else patience_s):
            packets.append(self._port.receive(SILENCE_S)[1:])
        if packets:
            self._heard_at = time.monotonic()
        elif time.monotonic() >= self._heard_at + SILENCE_S:
            raise self._port.failed("it stopped sending sound")
        return np.frombuffer(b"".join(packets), np.int16).astype(np.float32) / np.float32(32768)


class PyAudioMicrophone(Endpoint):
    def __init__(self, settings: MicrophoneSettings) -> None:
        super().__init__("microphone", settings.device, settings.channel + 1)

    @contextmanager
    def listen(self) -> Iterator[_Recording]:
        with self._using() as device:
            self._port.ask(RECORD, index=device.index, rate=device.rate, channel=self._channels - 1)
            try:
                yield _Recording(self._port, device.rate)
            finally:
                with suppress(DeviceError):  # what was heard is still good, and `check` reports the loss
                    self._port.send(DONE)
                    self._port.finish(SILENCE_S)
