"""The child process that holds PortAudio. It is run by its path, and imports nothing of ours, to stay small.

Its standard input is a packet socket. A packet's first byte says what it is; `portaudio.py` is the other end.
"""

import json
import select
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

LIST, RECORD, PLAY, SOUND, DONE, FAILED = b"L", b"R", b"P", b"S", b".", b"!"
PACKET_BYTES = 60_000
CHUNK_S = 0.02
HUNG_S = 20


@contextmanager
def _or_die() -> Iterator[None]:
    """The parent kills a hung child. This ends one whose parent has gone."""
    signal.alarm(HUNG_S)
    try:
        yield
    finally:
        signal.alarm(0)


class Child:
    def __init__(self, parent: socket.socket) -> None:
        self._parent = parent
        self._audio: Any = None

    def serve(self) -> None:
        jobs: dict[bytes, Any] = {LIST: self._list, RECORD: self._record, PLAY: self._play}
        while packet := self._parent.recv(PACKET_BYTES + 1):
            try:
                self._parent.send(DONE + json.dumps(jobs[packet[:1]](**json.loads(packet[1:]))).encode())
            except (OSError, ImportError) as error:
                self._parent.send(FAILED + json.dumps([type(error).__name__, str(error)]).encode())

    def _list(self) -> list[dict[str, Any]]:
        import pyaudio

        with _or_die():
            if self._audio is not None:
                self._audio.terminate()  # PortAudio looks for devices only as it starts
            self._audio = pyaudio.PyAudio()
        api = self._audio.get_default_host_api_info()
        return [
            {
                "index": device["index"],
                "name": device["name"],
                "rate": round(device["defaultSampleRate"]),
                "channels": {"microphone": device["maxInputChannels"], "speaker": device["maxOutputChannels"]},
                "default": {
                    "microphone": device["index"] == api["defaultInputDevice"],
                    "speaker": device["index"] == api["defaultOutputDevice"],
                },
            }
            for device in map(self._audio.get_device_info_by_index, range(self._audio.get_device_count()))
        ]

    @contextmanager
    def _stream(self, rate: int, channels: int, **direction: Any) -> Iterator[Any]:
        with _or_die():
            int16 = self._audio.get_format_from_width(2)
            stream = self._audio.open(rate, channels, int16, frames_per_buffer=round(rate * CHUNK_S), **direction)
        try:
            yield stream
        finally:
            with _or_die():
                stream.close()

    def _record(self, index: int, rate: int, channel: int) -> None:
        """Sends sound until the parent sends anything."""
        with self._stream(rate, channel + 1, input=True, input_device_index=index) as stream:
            while not select.select([self._parent], [], [], 0)[0]:
                with _or_die():  # an overflow, if it raised, would close the stream
                    frames = stream.read(round(rate * CHUNK_S), exception_on_overflow=False)
                self._parent.send(SOUND + memoryview(frames).cast("h")[channel :: channel + 1].tobytes())
        self._parent.recv(1)

    def _play(self, index: int, rate: int, packets: int) -> None:
        """Takes the whole sound first, so that a busy parent cannot make it stutter. Then reports its progress."""
        sound = b"".join(self._parent.recv(PACKET_BYTES + 1)[1:] for _ in range(packets))
        step = 2 * round(rate * CHUNK_S)
        with self._stream(rate, 1, output=True, output_device_index=index) as stream:
            # Silence pushes the last of the sound through the device's buffer.
            sound += bytes(2 * round(rate * stream.get_output_latency()))
            for start in range(0, len(sound), step):
                with _or_die():
                    stream.write(sound[start : start + step])
                self._parent.send(SOUND)
            with _or_die():
                stream.stop_stream()


if __name__ == "__main__":
    with suppress(ConnectionError):
        Child(socket.socket(fileno=0)).serve()
