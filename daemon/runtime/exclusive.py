"""Making sure that no other daemon has this state folder or this socket."""

import fcntl
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...learner.errors import Refused
from . import files, systemd

LONGEST_SOCKET_PATH = 107
KIND = "kind"  # the file that says whose a state folder is: "robot" or "mock"


@contextmanager
def own_state(folder: Path, mock: bool) -> Iterator[None]:
    try:
        files.make_folder(folder)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise Refused("bad_config", f"cannot use {folder} for state: {error.strerror}; choose another") from None
    try:
        _lock(descriptor, f"another showtell is using the state folder {folder}; stop it, or choose another --state")
        _claim(folder, "mock" if mock else "robot")
        yield
    finally:
        os.close(descriptor)


def kind_of(folder: Path) -> str | None:
    """None if it does not say, as a new folder and one from before the second format do not."""
    with suppress(OSError):
        if (kind := (folder / KIND).read_text(errors="replace").strip()) in ("robot", "mock"):
            return kind
    return None


def wrong_kind(folder: Path, found: str) -> Refused:
    whose, other = ("a real robot's", "mock") if found == "robot" else ("a mock robot's", "robot")
    cure = f'give this one its own with --state DIR, or if that is wrong, write "{other}" into {folder / KIND}'
    return Refused("bad_config", f"{folder} is {whose} state folder; {cure}")


def _claim(folder: Path, kind: str) -> None:
    if (found := kind_of(folder)) is None:
        with suppress(OSError):  # a disk that takes no writes can come to no harm
            files.write_durably(folder / KIND, f"{kind}\n".encode())
    elif found != kind:
        raise wrong_kind(folder, found)


@contextmanager
def own_socket(path: Path | None) -> Iterator[socket.socket]:
    """systemd's socket if it passed one; else a new one at `path`, for its owner and group only."""
    if inherited := systemd.inherited_socket():
        with inherited:
            yield inherited
        return
    if path is None or len(os.fsencode(path)) > LONGEST_SOCKET_PATH:
        raise Refused("bad_config", f"the socket's path must have at most {LONGEST_SOCKET_PATH} bytes, unlike {path}")
    taken = f"another showtell is listening on {path}; stop it, or choose another --socket"
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
            with _alone_in(path.parent):
                if path.is_socket() and _answers(path):
                    raise Refused("in_use", taken)
                if path.exists() and not path.is_socket():
                    raise Refused("bad_config", f"{path} exists and is not a socket; choose another --socket")
                path.unlink(missing_ok=True)
                with suppress(OSError):  # Linux makes the file with this mode; elsewhere the umask does
                    os.fchmod(listener.fileno(), 0o600)
                listener.bind(str(path))
                path.chmod(0o660)
                listener.listen(256)
        except OSError as error:
            raise Refused("bad_config", f"cannot listen on {path}: {error.strerror}; choose another --socket") from None
        made = path.stat()
        try:
            yield listener
        finally:
            if path.exists() and os.path.samestat(made, path.stat()):  # a successor may have taken the path by now
                path.unlink()


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Of two daemons that start together, make one find the other's socket rather than remove it."""
    lock = folder / ".showtell.lock"
    descriptor = os.open(lock, os.O_CREAT | os.O_RDONLY | os.O_NOFOLLOW, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        lock.unlink(missing_ok=True)
        os.close(descriptor)


def _answers(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            return False
        except TimeoutError, BlockingIOError:
            pass  # it is there, with a full queue
        return True


def _lock(descriptor: int, taken: str) -> None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise Refused("in_use", taken) from None
