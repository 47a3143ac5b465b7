"""What a microphone and a speaker promise."""

import time

import numpy as np

from .device import Rig, expect


def it_gives_mono_floats_at_its_stated_rate(rig: Rig) -> None:
    with rig.device.listen() as stream:
        stream.read(2)
        began, count = time.monotonic(), 0
        while (seconds := time.monotonic() - began) < 1.5:
            chunk = stream.read(1)
            expect((chunk.dtype, chunk.ndim) == (np.float32, 1), f"samples are {chunk.dtype} {chunk.shape}")
            expect(np.abs(chunk).max(initial=0) <= 1, "samples lie outside -1 to 1")
            count += len(chunk)
    expect(0.6 < count / seconds / stream.rate < 1.6, f"{count / seconds:.0f} samples came a second, not {stream.rate}")


def it_records_nothing_between_two_listenings(rig: Rig) -> None:
    with rig.device.listen() as stream:
        stream.read(2)
    time.sleep(1)
    began = time.monotonic()
    with rig.device.listen() as stream:
        early = len(stream.read(2)) / stream.rate - (time.monotonic() - began)
    expect(early < 0.5, f"it gave {early:.1f} s of sound from before `listen`")


def it_returns_only_once_a_sound_has_been_played(rig: Rig) -> None:
    for rate in (16_000, 22_050):  # of recordings, and of synthetic speech
        tone = 0.1 * np.hanning(rate // 2) * np.sin(2 * np.pi * 440 * np.arange(rate // 2) / rate)
        began = time.monotonic()
        rig.device.play(tone.astype(np.float32), rate)
        seconds = time.monotonic() - began
        expect(seconds > 0.4, f"0.5 s of sound was played in {seconds:.2f} s, so the robot would hear itself")


MICROPHONE_CHECKS = [it_gives_mono_floats_at_its_stated_rate, it_records_nothing_between_two_listenings]
SPEAKER_CHECKS = [it_returns_only_once_a_sound_has_been_played]
