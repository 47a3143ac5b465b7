"""A private PulseAudio that stands in for a room, so that the real PortAudio runs in real time.

The ALSA device `mic` hears the sink `room`. `spk` plays into a sink of its own, and `loud` into the room.
"""

import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .waiting import wait_until

RATE = 48_000


class Pulse:
    def __init__(self, folder):
        self._folder = folder
        self._socket = folder / "server"
        self._server = None
        devices = {"mic": "room.monitor", "spk": "spk", "loud": "room"}
        lines = [f'pcm.!default {{ type pulse; server "unix:{self._socket}" }}']
        lines += [
            f'pcm.{name} {{ type pulse; server "unix:{self._socket}"; device "{at}" }}' for name, at in devices.items()
        ]
        (folder / "alsa.conf").write_text("\n".join(lines))
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "XDG_RUNTIME_DIR": str(folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no-bus",
        }
        self._tools = os.environ | self.environment | {"HOME": str(folder)}

    @classmethod
    @contextmanager
    def running(cls, monkeypatch):
        with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are too long for a socket
            pulse = cls(Path(folder))
            for name, value in pulse.environment.items():
                monkeypatch.setenv(name, value)
            pulse.start()
            try:
                yield pulse
            finally:
                pulse.stop()

    def start(self):
        modules = [f"module-null-sink sink_name={name} rate={RATE} channels=1 norewinds=1" for name in ("room", "spk")]
        modules.append(f"module-native-protocol-unix socket={self._socket} auth-anonymous=1")
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes --realtime=no"
        command = ["pulseaudio", *options.split(), *(f"--load={module}" for module in modules)]
        self._server = subprocess.Popen(command, env=self._tools, stderr=subprocess.DEVNULL)
        wait_until(self._socket.exists)

    def stop(self):
        self._server.kill()
        self._server.wait()
        self._socket.unlink(missing_ok=True)

    @contextmanager
    def frozen(self):
        """Calls into PortAudio then hang with no error, as they do when a USB device is pulled."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def say(self, samples, rate):
        """Returns once it has been said."""
        command = ["pacat", "-d", "room", "--format=float32le", "--channels=1", f"--rate={rate}"]
        subprocess.run(command, input=samples.astype("<f4").tobytes(), env=self._tools, check=True, timeout=30)

    def recorders(self):
        listed = subprocess.run(["pactl", "list", "short", "source-outputs"], env=self._tools, capture_output=True)
        return len(listed.stdout.splitlines())

    @contextmanager
    def overhearing(self, rate):
        """Yields a function that gives all that `spk` has played so far."""
        path, others = self._folder / "overheard", self.recorders()
        command = ["parec", "-d", "spk.monitor", "--format=float32le", "--channels=1", "--latency-msec=20"]
        with (
            path.open("wb") as file,
            subprocess.Popen([*command, f"--rate={rate}"], stdout=file, env=self._tools) as ear,
        ):
            try:
                wait_until(lambda: self.recorders() > others)
                yield lambda: np.fromfile(path, "<f4")
            finally:
                ear.kill()
