"""A device at the far end of a pty, reached by a link that outlasts a replug as those in /dev/serial/by-id do."""

import os
import pty
import select
import threading
import time
import tty
from collections import deque


class FakePort:
    """Subclasses give `answer`. Put "corrupt", "noise", "late" or "missing" in `faults` to spoil the next replies."""

    late_s = 0.06

    def __init__(self, path):
        self.path = path
        self.faults = deque()
        self.silent = False
        self.lock = threading.RLock()
        self.pending = bytearray()
        self._thread = None
        self.plug()

    def answer(self):
        """Take whole requests off `pending`, and yield the replies."""
        raise NotImplementedError

    def plug(self):
        self._master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        self.path.symlink_to(os.ttyname(self._slave))
        self._plugged = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self):
        if self._thread is not None:
            self._plugged = False
            self.path.unlink()
            self._thread.join()
            os.close(self._master)
            os.close(self._slave)
            self._thread = None

    def drain(self):
        """Wait until all that was sent has been acted on."""
        time.sleep(0.005)  # the kernel hands bytes across a pty from a thread of its own
        while True:
            with self.lock:
                if not select.select([self._master], [], [], 0)[0]:
                    return
            time.sleep(0.001)

    def _serve(self):
        while self._plugged:
            if select.select([self._master], [], [], 0.02)[0]:
                with self.lock:
                    self.pending += os.read(self._master, 4096)
                    if self.silent:
                        self.pending.clear()
                    replies = list(self.answer())
                if replies:
                    os.write(self._master, b"".join(map(self._spoilt, replies)))

    def _spoilt(self, reply):
        fault = self.faults.popleft() if self.faults else None
        if fault == "late":
            time.sleep(self.late_s)
        if fault == "corrupt":
            middle = len(reply) // 2
            return reply[:middle] + bytes([reply[middle] ^ 0x91]) + reply[middle + 1 :]
        return {"missing": b"", "noise": b"\xff\x00\xff" + reply}.get(fault, reply)
