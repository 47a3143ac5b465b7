"""Talking to systemd. All of it is harmless outside systemd, and without systemd-python."""

import logging
import os
import socket

try:
    from systemd import daemon, journal
except ImportError:
    daemon = journal = None


def notify(text: str) -> None:
    """Send lines such as `READY=1` to the service manager, if there is one."""
    if daemon is not None:
        try:
            daemon.notify(text)
        except OSError as error:
            logging.getLogger(__name__).warning("cannot notify systemd: %s", error.strerror)


def inherited_socket() -> socket.socket | None:
    """The listening socket of showtell.socket. It is given out once, and its file is systemd's to remove."""
    descriptors = daemon.listen_fds() if daemon is not None else []
    return socket.socket(fileno=descriptors[0]) if descriptors else None


def watchdog_interval_s() -> float | None:
    """How often to send `WATCHDOG=1`: a quarter of the time after which systemd ends a silent service."""
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    return int(microseconds) / 4e6 if ours and microseconds.isdecimal() and int(microseconds) else None


def log_handler() -> logging.Handler:
    """The journal, with each record's level, origin and `extra` fields, where stderr leads there; else stderr."""
    stderr = os.fstat(2)
    if journal is not None and os.environ.get("JOURNAL_STREAM") == f"{stderr.st_dev}:{stderr.st_ino}":
        return journal.JournalHandler(SYSLOG_IDENTIFIER="showtell")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S"))
    return handler
