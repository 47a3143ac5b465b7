"""Which camera is "the first", as cameras come and go."""

from collections.abc import Mapping

from ..device import DeviceError


class FirstCamera:
    """A camera that was there beside the chosen one looks elsewhere, so it never stands in for it. A new one may."""

    def __init__(self, setting: str) -> None:
        self._setting = setting
        self._passed_over: set[str] = set()

    def among[T](self, cameras: Mapping[str, T]) -> T:
        """`cameras` is by identity, and not empty."""
        for identity, camera in cameras.items():
            if identity not in self._passed_over:
                self._passed_over |= cameras.keys() - {identity}
                return camera
        raise DeviceError("the camera that was in use has gone", f"plug it back in, or name another in {self._setting}")
