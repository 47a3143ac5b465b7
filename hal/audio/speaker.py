"""A speaker through PyAudio, at its own sample rate."""

import time

import numpy as np
import soxr

from ..settings import SpeakerSettings
from .base import Samples
from .endpoint import Endpoint
from .portaudio import START_S
from .portaudio_child import PACKET_BYTES, PLAY, SOUND

ECHO_S = 0.2  # a room rings on for about this long, and the robot must not hear that as a word


class PyAudioSpeaker(Endpoint):
    def __init__(self, settings: SpeakerSettings) -> None:
        super().__init__("speaker", settings.device, 1)
        self._volume = settings.volume

    def play(self, samples: Samples, rate: int) -> None:
        with self._using() as device:
            samples = np.clip(soxr.resample(samples, rate, device.rate) * self._volume, -1, 1)
            sound = np.rint(samples * 32767).astype(np.int16).tobytes()
            starts = range(0, len(sound), PACKET_BYTES)
            self._port.ask(PLAY, index=device.index, rate=device.rate, packets=len(starts))
            for start in starts:
                self._port.send(SOUND + sound[start : start + PACKET_BYTES])
            self._port.finish(START_S)
        time.sleep(ECHO_S)
