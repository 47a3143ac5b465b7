"""What a driver of each kind promises, as checks that can be run on any driver and its real device."""

from collections.abc import Iterator, Sequence

from . import arm, audio, camera, device
from .device import Cable, Check, PromiseResult, Rig

CHECKS: dict[str, Sequence[Check]] = {
    "camera": camera.CHECKS,
    "microphone": audio.MICROPHONE_CHECKS,
    "speaker": audio.SPEAKER_CHECKS,
    "arm": arm.CHECKS,
}

__all__ = ["Cable", "PromiseResult", "Rig", "check_driver"]


def check_driver(rig: Rig) -> Iterator[PromiseResult]:
    """Each check opens the device, and closes it again."""
    for check in (*device.CHECKS, *CHECKS[rig.settings.kind]):
        yield (outcome := device.run(check, rig))
        if outcome.hung:  # its thread still holds the device
            return
