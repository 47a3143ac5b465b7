"""What a power cut would leave, and what a network would carry, judged from the daemon's own system calls."""

import os
import re
import signal
from contextlib import closing
from pathlib import Path

import pytest

from showtell.tools.launch import PrivateDaemon
from support.daemons import photo, spoken

pytestmark = pytest.mark.xdist_group("strace")
TRACED = "write,pwrite64,fsync,fdatasync,rename,renameat,renameat2,sendto,socket,connect"


@pytest.fixture(scope="module")
def trace():
    with closing(PrivateDaemon(threads=1)) as daemon:
        log = daemon.folder / "trace"
        robot = daemon.start(
            under=["strace", "-f", "--seccomp-bpf", "-y", "-o", str(log), "-e", f"trace={TRACED}"]
        ).client
        robot.teach(image=photo("cup"), audio=spoken("cup"))
        robot.teach("star", image=photo("star"))
        robot.ask(image=photo("star"))
        robot.correct("estrela")
        robot.table()
        robot.stop()
        robot.merge("star", "estrela")
        robot.restore(robot.snapshot()["name"])
        robot.forget("star", purge=True)
        tracer = daemon.process.pid
        os.kill(int(Path(f"/proc/{tracer}/task/{tracer}/children").read_text()), signal.SIGTERM)
        daemon.process.wait()
        return str(daemon.state), log.read_text().splitlines()


def test_files_and_folders_are_synced_before_a_reply_or_a_rename(trace):
    (state, lines), unsynced, replies, renames = trace, set(), 0, 0
    for line in lines:
        call, path = re.match(r"\d+ +(\w*)(?:\(\d+<([^>]*)>)?", line).groups()
        if call in ("write", "pwrite64") and path.startswith(state) and not path.endswith("-shm"):
            unsynced.add(path)
        elif call in ("fsync", "fdatasync"):
            unsynced.discard(path)
        elif call.startswith("rename") and state in line:
            source, target = re.findall(r'"([^"]*)"', line)
            assert source not in unsynced, line
            unsynced.add(str(Path(target).parent))
            renames += 1
        elif '"HTTP/1.1 200' in line:
            assert not {path for path in unsynced if "/snapshots" not in path}, (
                line
            )  # those are copied in the background
            replies += 1
    assert replies >= 10 and renames >= 5 and not unsynced


def test_the_daemon_opens_no_network_socket(trace):
    families = set(re.findall(r" socket\((\w+)", "\n".join(trace[1])))
    assert families == {"AF_UNIX"}
