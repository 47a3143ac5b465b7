"""The Python client. It needs only the standard library.

    robot = Client()
    robot.teach("cup", image="cup.jpg")
    robot.ask(at=(320, 240))["answer"]

Each call returns the API's reply as a dict, or raises ShowtellError. `image` and `audio` are paths or bytes.
"""

import json
import os
import time

from .transport import NoDaemon, Response, ShowtellError, default_socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    type File = str | os.PathLike[str] | bytes
    type Point = Sequence[float]
    type Reply = dict[str, Any]

__all__ = ["Client", "NoDaemon", "ShowtellError"]

MOST_FILE_BYTES = 36 * 2**20  # what fits in a request as base64


class Client:
    """Safe to share between threads."""

    def __init__(self, socket: str | os.PathLike[str] | None = None, timeout: float | None = None) -> None:
        self.socket = os.fspath(socket) if socket else default_socket()
        self.timeout = timeout
        self.is_mock = False  # as the last reply said

    def open(self, method: str, path: str, body: Any = b"", content_type: str | None = None) -> Response:
        """Any request, with its reply left to be read. `body` is bytes or an open file."""
        response = Response(self.socket, method, path, body, self.timeout, content_type)
        self.is_mock = "showtell-mock" in response.headers
        return response

    def fetch(self, path: str) -> bytes:
        with self.open("GET", path).check() as response:
            return response.read()

    def get(self, path: str) -> Reply:
        return json.loads(self.fetch(path))

    def post(self, path: str, /, **fields: Any) -> Reply:
        """Any call. Fields that are None are left out."""
        body = {key: value for key, value in fields.items() if value is not None}
        body.update((key, _encoded(body[key])) for key in ("image", "audio") if key in body)
        with self.open("POST", path, json.dumps(body).encode()).check() as response:
            return json.loads(response.read())

    def teach(
        self,
        name: str | None = None,
        *,
        word: int | None = None,
        audio: File | None = None,
        listen: bool = False,
        image: File | None = None,
        at: Point | None = None,
        object: int | None = None,
        no: bool = False,
        seconds: float | None = None,
        **pointing: Any,
    ) -> Reply:
        """With `no`, it is not that word. `seconds` learns it while it is turned. `pointing` is as for `outline`."""
        naming = {"name": name, "word": word, "audio": audio, "listen": listen, "no": no or None}
        return self.post("/v1/teach", **naming, image=image, at=at, object=object, seconds=seconds, **pointing)

    def ask(
        self, *, image: File | None = None, at: Point | None = None, object: int | None = None, **pointing: Any
    ) -> Reply:
        return self.post("/v1/ask", image=image, at=at, object=object, **pointing)

    def outline(self, *, image: File | None = None, draw: bool = False, **pointing: Any) -> Reply:
        """`pointing` is `at` or `box`, and perhaps lists of points to `include` and `exclude`."""
        return self.post("/v1/outline", image=image, draw=draw, **pointing)

    def correct(
        self,
        name: str | None = None,
        *,
        word: int | None = None,
        audio: File | None = None,
        listen: bool = False,
        question: int | None = None,
        object: int | None = None,
        no: bool = False,
        **pointing: Any,
    ) -> Reply:
        """With `no` and no name, it says only that the answer was wrong."""
        naming = {"name": name, "word": word, "audio": audio, "listen": listen, "no": no or None}
        return self.post("/v1/correct", **naming, question=question, object=object, **pointing)

    def hear(self, audio: File | None = None) -> Reply:
        return self.post("/v1/hear", audio=audio)

    def look(self, image: File | None = None, *, draw: bool = False) -> Reply:
        return self.post("/v1/look", image=image, draw=draw)

    def scene(self) -> Reply:
        """The things in view, with the ids that scene events give them."""
        return self.get("/v1/scene")

    def find(
        self, name: str | None = None, *, word: int | None = None, audio: File | None = None, image: File | None = None
    ) -> Reply:
        return self.post("/v1/find", name=name, word=word, audio=audio, image=image)

    def point(self, name: str | None = None, **which: Any) -> Reply:
        """`which` is `word`, `audio`, `at` or `object`."""
        return self.post("/v1/point", name=name, **which)

    def pick(self, name: str | None = None, *, to: Point | None = None, **which: Any) -> Reply:
        return self.post("/v1/pick", name=name, to=to, **which)

    def stop(self) -> Reply:
        return self.post("/v1/stop")

    def table(self, region: Sequence[int] | None = None, *, clear: bool = False, image: File | None = None) -> Reply:
        return self.post("/v1/table", region=region, clear=clear, image=image)

    def frame(self) -> bytes:
        """A new frame, as JPEG."""
        return self.fetch("/v1/frame")

    def feed(self, image: bytes, *, source: str = "a client", age: float = 0) -> Reply:
        """Push a JPEG or PNG, taken `age` seconds ago, as the next frame of a camera whose driver is `feed`."""
        from urllib.parse import urlencode

        target = "/v1/frame?" + urlencode({"source": source, "age": f"{age:.4f}"})
        kind = "image/png" if image.startswith(b"\x89PNG") else "image/jpeg"
        with self.open("POST", target, image, kind).check() as response:
            return json.loads(response.read())

    def words(self) -> Reply:
        return self.get("/v1/words")

    def review(self) -> Reply:
        return self.get("/v1/review")

    def rename(self, word: str | int, name: str) -> Reply:
        """Here and below, a word is its typed name (a str) or its id (an int)."""
        return self.post("/v1/rename", **_word(word), new_name=name)

    def merge(self, word: str | int, into: str | int) -> Reply:
        return self.post("/v1/merge", **_word(word), **_word(into, "into_"))

    def move(self, lesson: int, to: str | int | None) -> Reply:
        """None moves the lesson to a new word of its own."""
        return self.post("/v1/move", lesson=lesson, **_word(to), new_word=to is None)

    def forget(
        self, word: str | int | None = None, *, lesson: int | None = None, purge: bool = False, preview: bool = False
    ) -> Reply:
        """`preview` tells what a purge would erase, and erases nothing."""
        return self.post("/v1/forget", **_word(word), lesson=lesson, purge=purge, preview=preview or None)

    def undo(self, *, past_purge: bool = False) -> Reply:
        return self.post("/v1/undo", past_purge=past_purge or None)

    def redo(self) -> Reply:
        return self.post("/v1/redo")

    def snapshot(self) -> Reply:
        return self.post("/v1/snapshot")

    def snapshots(self) -> Reply:
        return self.get("/v1/snapshots")

    def restore(self, snapshot: str | None = None) -> Reply:
        return self.post("/v1/restore", snapshot=snapshot)

    def export(self, path: str | os.PathLike[str]) -> None:
        """An existing file is replaced only by a whole export."""
        import tempfile

        folder = os.path.dirname(os.path.abspath(path))
        with self.open("GET", "/v1/export").check() as response, tempfile.TemporaryDirectory(dir=folder) as scratch:
            with open(os.path.join(scratch, "export"), "wb") as file:
                file.writelines(response.chunks())
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)

    def import_(self, path: str | os.PathLike[str]) -> Reply:
        with open(path, "rb") as file, self.open("POST", "/v1/import", file).check() as response:
            return json.loads(response.read())

    def hands_free(self, on: bool) -> Reply:
        return self.post("/v1/hands-free", on=on)

    def watch(self, levels: bool = False, *, scene: bool = False) -> Iterator[Reply]:
        """Every event from this call on. `levels` adds the microphone's level, and `scene` the things in view."""
        response = self.open("GET", f"/v1/events?levels={levels}&scene={scene}".lower()).check()

        def events() -> Iterator[Reply]:
            with response:
                for chunk in response.chunks():
                    yield from (json.loads(line) for line in chunk.splitlines() if line)

        return events()

    def mock(self, action: str, /, **fields: Any) -> Reply:
        """Drive the simulated table, as in `mock("place", thing="cup")`."""
        return self.post(f"/v1/mock/{action}", **fields)

    def status(self) -> Reply:
        return self.get("/v1/status")

    def wait(self, seconds: float = 60) -> Reply:
        """The status, once a daemon that is starting accepts lessons."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self.status()
            except ShowtellError as error:
                if error.code not in ("no_daemon", "starting", "rebuilding") or time.monotonic() > deadline:
                    raise
            time.sleep(0.02)


def _word(word: str | int | None, prefix: str = "") -> dict[str, Any]:
    return {prefix + ("word" if isinstance(word, int) else "name"): word}


def _encoded(file: File) -> str:
    import binascii

    if not isinstance(file, bytes):
        with open(file, "rb") as opened:
            file = opened.read(MOST_FILE_BYTES + 1)
    if len(file) > MOST_FILE_BYTES:
        raise ShowtellError(
            "too_large", f"the file is over {MOST_FILE_BYTES // 2**20} MB; shrink it, or save it as JPEG"
        )
    return binascii.b2a_base64(file, newline=False).decode()
