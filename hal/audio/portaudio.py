"""PortAudio, kept in a child process.

When a device is unplugged, PortAudio can hang or spin inside a call, and only a process can be ended from outside.
It also lists devices once for each process, and prints to stderr as it does.
"""

import json
import os
import select
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from ..device import DeviceError
from . import portaudio_child
from .portaudio_child import DONE, FAILED, LIST, PACKET_BYTES

Kind = Literal["microphone", "speaker"]

LIST_S = 15
START_S = 4.0  # to open a stream and pass its first sound
SILENCE_S = 1.5  # a running stream that passes no sound for this long has gone
REPLUG = "check its cable, and that no other program holds it"

# Listing opens every device for a moment, so two lists made at once would each find devices busy.
_listing = threading.Lock()


@dataclass(frozen=True)
class SoundDevice:
    index: int
    name: str
    rate: int  # its own
    channels: int
    default: bool


class PortAudio:
    """For one thread at a time. After a DeviceError the child is gone, and `devices` starts another."""

    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], socket.socket] | None = None

    def devices(self, kind: Kind) -> list[SoundDevice]:
        """A new list, which ends the use of earlier ones."""
        with _listing:
            if self._child is None:
                self._start()
            self.ask(LIST)
            listed = json.loads(self.receive(LIST_S)[1:])
        return [
            SoundDevice(each["index"], each["name"], each["rate"], each["channels"][kind], each["default"][kind])
            for each in listed
            if each["channels"][kind]
        ]

    @property
    def running(self) -> bool:
        return self._child is not None and self._child[0].poll() is None

    def ask(self, job: bytes, **arguments: Any) -> None:
        self.send(job + json.dumps(arguments).encode())

    def send(self, packet: bytes) -> None:
        try:
            self._socket(START_S).send(packet)
        except OSError as error:
            raise self.failed("it stopped answering") from error

    def waiting(self, timeout_s: float) -> bool:
        poll = select.poll()
        poll.register(self._socket(0), select.POLLIN)
        return bool(poll.poll(max(0, timeout_s) * 1000))

    def receive(self, timeout_s: float) -> bytes:
        try:
            packet = self._socket(timeout_s).recv(PACKET_BYTES + 1)
        except OSError as error:
            raise self.failed("it stopped answering") from error
        if not packet:
            raise self.failed("PortAudio crashed")
        if packet[:1] == FAILED:
            error_type, text = json.loads(packet[1:])
            if error_type in ("ImportError", "ModuleNotFoundError"):
                cure = "install the Debian package portaudio19-dev, then showtell with its `robot` extra"
                raise self.failed(f"PyAudio cannot be loaded ({text})", cure)
            raise self.failed(f"PortAudio failed ({text})")
        return packet

    def finish(self, timeout_s: float) -> None:
        """Wait for the end of a job that keeps showing progress."""
        while self.receive(timeout_s)[:1] != DONE:
            timeout_s = SILENCE_S

    def failed(self, cause: str, cure: str = REPLUG) -> DeviceError:
        self.close()
        return DeviceError(cause, cure)

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child[0].kill()
            child[1].close()
            with suppress(subprocess.TimeoutExpired):
                child[0].wait(0.3)

    def _socket(self, timeout_s: float) -> socket.socket:
        if (child := self._child) is None:
            raise DeviceError("it was closed", "wait for it to reconnect")
        child[1].settimeout(timeout_s)
        return child[1]

    def _start(self) -> None:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", portaudio_child.__file__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"JACK_NO_START_SERVER": "1"},
                start_new_session=True,  # Ctrl-C is the parent's business
            )
        self._child = process, ours
