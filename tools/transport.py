"""HTTP on a Unix socket. `http.client` would take longer to import than the rest of `showtell status` to run."""

import json
import os
import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

SYSTEM_SOCKET = "/run/showtell/showtell.sock"


class ShowtellError(Exception):
    """The daemon refused or failed. `code` is for programs; `reply` is the whole body."""

    def __init__(self, code: str, message: str, status: int = 0, reply: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.status = code, message, status
        self.reply = reply or {"error": {"code": code, "message": message}}


class NoDaemon(ShowtellError):
    """Nothing answered on the socket."""


def user_socket() -> str:
    """Where a daemon that a user starts by hand listens."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return os.path.join(os.environ.get("XDG_RUNTIME_DIR") or state, "showtell", "showtell.sock")


def default_socket() -> str:
    # The system's folder is checked too, for a user who may not look inside it and should be told so.
    closed = os.path.isdir(os.path.dirname(SYSTEM_SOCKET)) and not os.access(os.path.dirname(SYSTEM_SOCKET), os.X_OK)
    system = closed or os.path.exists(SYSTEM_SOCKET)
    return os.environ.get("SHOWTELL_SOCKET") or (SYSTEM_SOCKET if system else user_socket())


class Response:
    """One request on a connection of its own. Closing it tells the daemon that the caller has gone."""

    def __init__(
        self,
        path: str,
        method: str,
        target: str,
        body: bytes | IO[bytes] = b"",
        timeout: float | None = None,
        content_type: str | None = None,
    ) -> None:
        self._path = path
        self._socket = socket.socket(socket.AF_UNIX)
        self._file = self._socket.makefile("rb")
        try:
            self._connect()
            self._socket.settimeout(timeout)
            self._send(method, target, body, content_type)
            self.status = int(self._line().split()[1])
            fields = (line.decode("latin-1").partition(":") for line in iter(self._line, b""))
            self.headers = {name.lower(): value.strip() for name, _, value in fields}
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Response:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()
        self._socket.close()

    def chunks(self) -> Iterator[bytes]:
        if "content-length" in self.headers:
            yield self._exactly(int(self.headers["content-length"]))
            return
        while size := int(self._line(), 16):
            yield self._exactly(size + 2)[:-2]

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def check(self) -> Response:
        if self.status >= 400:
            with self:
                reply = json.loads(self.read())
            raise ShowtellError(reply["error"]["code"], reply["error"]["message"], self.status, reply)
        return self

    def _connect(self) -> None:
        try:
            self._socket.connect(self._path)
        except PermissionError:
            cure = "join the socket's group (`sudo usermod -aG showtell $USER`) and log in again"
            raise NoDaemon("no_permission", f"no permission to use {self._path}; {cure}") from None
        except OSError:
            cure = "start one with `showtell serve` (add --mock for no hardware), or give --socket"
            raise NoDaemon("no_daemon", f"no daemon is listening on {self._path}; {cure}") from None

    def _send(self, method: str, target: str, body: bytes | IO[bytes], content_type: str | None) -> None:
        size = len(body) if isinstance(body, bytes) else os.fstat(body.fileno()).st_size
        head = f"{method} {target} HTTP/1.1\r\nHost: showtell\r\nConnection: close\r\nContent-Length: {size}\r\n"
        head += f"Content-Type: {content_type}\r\n\r\n" if content_type else "\r\n"
        try:
            if isinstance(body, bytes):
                self._socket.sendall(head.encode() + body)
            else:
                self._socket.sendall(head.encode())
                self._socket.sendfile(body)
        except ConnectionError:
            pass  # it refused from the header, and its reason waits to be read

    def _line(self) -> bytes:
        return self._read(lambda: self._file.readline(), lambda line: line.endswith(b"\n")).strip()

    def _exactly(self, size: int) -> bytes:
        return self._read(lambda: self._file.read(size), lambda data: len(data) == size)

    def _read(self, read: Any, whole: Any) -> bytes:
        try:
            if whole(data := read()):
                return data
        except TimeoutError:
            raise NoDaemon("timeout", f"the daemon on {self._path} did not answer in time") from None
        except ConnectionError:
            pass
        raise NoDaemon("no_daemon", f"the daemon on {self._path} stopped before it had answered; see its log")
