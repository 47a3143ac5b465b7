import os
import shutil
import subprocess

import numpy as np
import pytest

from showtell.learner import media
from support import ROOT
from support.daemons import lexicon, on_disk, plain_daemon, refused, swatch


def noise(seed):
    """A picture that takes 270 kB."""
    return media.png(np.random.default_rng(seed).integers(0, 256, (300, 300, 3), np.uint8))


@pytest.fixture
def disk(tmp_path):
    """A file system of 80 MB."""
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def check_refusing_and_recovering(robot, mend):
    before = lexicon(robot)
    for change in (lambda: robot.teach("fork", image=noise(0)), robot.snapshot):
        with refused("cannot_write"):
            change()
    assert lexicon(robot) == before and robot.status()["notices"]
    assert robot.ask(image=swatch(1))["answer"]["name"] == "cup"
    mend()
    robot.teach("fork", image=noise(0))
    robot.snapshot()
    assert robot.status()["notices"] == [] and len(lexicon(robot)) == 2


@pytest.mark.parametrize("restart", [False, True])
def test_a_full_disk_refuses_changes_answers_questions_and_recovers(disk, restart):
    with plain_daemon(disk / "state") as daemon:
        daemon.client.teach("cup", image=swatch(1))
        if restart:
            daemon.stop()
        (disk / "filler").write_bytes(bytes(os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize))
        if restart:
            daemon.start()
        check_refusing_and_recovering(daemon.client, (disk / "filler").unlink)


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_so_does_a_read_only_one(disk, ending):
    with plain_daemon(disk / "state") as daemon:
        daemon.client.teach("cup", image=swatch(1))
        getattr(daemon, ending)()
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        check_refusing_and_recovering(
            daemon.start().client, lambda: subprocess.run(["mount", "-o", "remount,rw", disk])
        )


def test_a_purge_on_a_full_disk_is_all_or_nothing(disk):
    with plain_daemon(disk / "state") as daemon:
        robot = daemon.client
        robot.teach("cup", image=noise(0))
        robot.teach("secret-x", image=swatch(1))  # so small that there is room to delete it, and none to rewrite a file
        robot.snapshot()
        before = lexicon(robot), robot.snapshots()
        (disk / "filler").write_bytes(bytes(os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize - 200_000))
        with refused("cannot_write", "Nothing was changed"):
            robot.forget("secret-x", purge=True)
        assert (lexicon(robot), robot.snapshots()) == before
        (disk / "filler").unlink()
        robot.forget("secret-x", purge=True)
        assert b"secret-x" not in on_disk(daemon) and robot.restore()["lessons"] == 1


def test_an_older_format_is_read_as_it_is_until_there_is_room_for_its_snapshot(disk):
    shutil.copytree(ROOT / "tests/fixtures/state-1", disk / "state")
    (disk / "filler").write_bytes(bytes(60 * 2**20))
    with plain_daemon(disk / "state") as daemon:
        with refused("cannot_write", "nearly full"):
            daemon.client.undo()
        assert len(lexicon(daemon.client)) == 3 and daemon.client.ask(image=swatch(1))["candidates"]
        (disk / "filler").unlink()
        assert daemon.client.undo()["summary"] == 'forgot "key"'


def test_snapshots_never_fill_the_disk(disk):
    with plain_daemon(disk / "state", snapshots={"keep": 100}) as daemon:
        for seed in range(14):
            daemon.client.teach("cup", image=noise(seed))
            daemon.client.snapshot()
        assert os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize > 60 * 2**20
        assert 1 < len(daemon.client.snapshots()["snapshots"]) < 14


def test_snapshots_keep_to_their_budget():
    with plain_daemon(snapshots={"keep": 100, "budget_mb": 3}) as daemon:
        for seed in range(6):
            daemon.client.teach("cup", image=noise(seed))
            daemon.client.snapshot()
        assert sum(path.stat().st_size for path in daemon.state.glob("snapshots/*")) <= 3 * 2**20
