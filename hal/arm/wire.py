"""A serial port with deadlines, whose failures say what to do."""

import errno
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import serial

from ..device import DeviceError
from ..nodes import sandbox_cure

WRITE_DEADLINE_S = 0.2
FAILURES = (OSError, termios.error)  # pyserial lets the second through when a port has been unplugged


class Wire:
    """Not for two threads at once."""

    def __init__(self, port: str, baud: int) -> None:
        self.port = port
        self.baud = baud
        self._serial: serial.Serial | None = None

    def open(self) -> None:
        self.close()
        try:
            self._serial = serial.Serial(self.port, self.baud, 8, "N", 1, 0.005, exclusive=True)
            self._serial.write_timeout = WRITE_DEADLINE_S
        except (*FAILURES, ValueError) as error:
            cause, cure = {
                errno.ENOENT: (f"{self.port} does not exist", "plug the arm in, or correct arm.port"),
                errno.EACCES: (f"no permission to open {self.port}", 'add the user to the group "dialout"'),
                errno.EPERM: (f"the service's sandbox refuses {self.port}", sandbox_cure(self.port)),
                errno.EAGAIN: (f"another program is using {self.port}", "close that program"),
            }.get(getattr(error, "errno", 0), (f"cannot open {self.port}: {error}", "check arm.port and arm.baud"))
            raise DeviceError(cause, cure) from error

    def close(self) -> None:
        port, self._serial = self._serial, None
        if port is not None:
            with suppress(*FAILURES):
                port.close()

    def write(self, data: bytes) -> None:
        """Drops what has come in first, so that a late reply is not taken for the answer to this."""
        with self._in_use() as port:
            port.reset_input_buffer()
            port.write(data)

    def incoming(self, deadline_s: float) -> Iterator[bytes]:
        """All that has arrived so far, each time there is more."""
        end, received, expired = time.monotonic() + deadline_s, b"", False
        while not expired:
            expired = time.monotonic() > end  # one more look: this thread, not the arm, may be what was slow
            with self._in_use() as port:
                more = port.read(max(1, port.in_waiting))
            if more:
                received += more
                yield received

    @contextmanager
    def _in_use(self) -> Iterator[serial.Serial]:
        try:
            if self._serial is None:
                raise OSError("it is closed")
            yield self._serial
        except FAILURES as error:
            raise DeviceError(f"lost {self.port}", "check the arm's USB cable") from error
