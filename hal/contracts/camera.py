"""What a camera promises."""

import threading
import time

import numpy as np

from ..camera import Camera, Pixels
from .device import Broken, Rig, expect

FRESH_WITHIN_S = 2  # as long as the daemon waits for a frame


def _fresh(camera: Camera) -> Pixels:
    wanted, asked_at = threading.Event(), time.monotonic()
    wanted.set()
    while time.monotonic() < asked_at + FRESH_WITHIN_S:
        taken_at = camera.grab(wanted)
        expect(taken_at <= time.monotonic(), "`grab` gave a time in the future; use time.monotonic()")
        if taken_at >= asked_at and (pixels := camera.retrieve()) is not None:
            return pixels
    raise Broken(f"no frame taken after the wish for it came within {FRESH_WITHIN_S} s")


def it_gives_a_new_frame_of_8_bit_colour(rig: Rig) -> None:
    pixels = _fresh(rig.device)
    expect(isinstance(pixels, np.ndarray), f"`retrieve` gave a {type(pixels).__name__}, not an array")
    expect(pixels.dtype == np.uint8 and pixels.shape[2:] == (3,), f"a frame is {pixels.dtype} {pixels.shape}")


def each_frame_is_the_callers_own(rig: Rig) -> None:
    first, second = _fresh(rig.device), _fresh(rig.device)
    expect(not np.may_share_memory(first, second), "two frames share their memory; return a copy")


def it_does_not_spin_while_no_frame_is_wanted(rig: Rig) -> None:
    end, grabs = time.monotonic() + 0.3, 0
    while time.monotonic() < end:
        rig.device.grab(threading.Event())
        grabs += 1
    expect(grabs < 100, f"`grab` returned {grabs} times in 0.3 s; wait for the next frame, or for `wanted`")


def its_identity_lasts(rig: Rig) -> None:
    identity = getattr(rig.device, "identity", None)
    expect(isinstance(identity, str) and identity, "`identity` is not set once it is open")
    rig.device.close()
    rig.device.open()
    expect(rig.device.identity == identity, "`identity` changed on reopening, which would spoil the arm's calibration")


CHECKS = [
    it_gives_a_new_frame_of_8_bit_colour,
    each_frame_is_the_callers_own,
    it_does_not_spin_while_no_frame_is_wanted,
    its_identity_lasts,
]
