import random
import shutil
from contextlib import closing

import pytest

from showtell.learner.encoders.models import default_folder
from support import scale
from support.daemons import lexicon, private_daemon, refused, showtell, swatch
from support.waiting import wait_until


@pytest.fixture
def stopped(plain):
    """Two lessons in an older snapshot, four in the newest, and six in the database."""
    for number in range(6):
        plain.client.teach(f"thing {number}", image=swatch(number))
        if number in (1, 3):
            plain.client.snapshot()
    plain.known = lexicon(plain.client)
    plain.stop()
    next(plain.state.glob("snapshots/*shutdown.db")).unlink()
    return plain


def overwrite(path, start, contents):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(contents)


def outcome(daemon):
    status = daemon.start().client.status()
    assert len(lexicon(daemon.client)) == status["lessons"]
    assert all(daemon.known[word] == found for word, found in lexicon(daemon.client).items())
    return status["lessons"], " ".join(status["notices"])


def test_a_damaged_header_loses_nothing_and_the_file_is_kept(stopped):
    overwrite(stopped.state / "lessons.db", 0, b"scribble" * 20)
    lessons, notice = outcome(stopped)
    assert lessons == 6 and "No lesson was lost" in notice
    assert (stopped.state / "damaged-1/lessons.db").read_bytes().startswith(b"scribble")


@pytest.mark.parametrize("newest_too", [False, True])
@pytest.mark.parametrize("harm", ["missing", "empty", "cut short"])
def test_the_newest_sound_snapshot_is_restored_and_the_loss_is_told(stopped, harm, newest_too):
    database = stopped.state / "lessons.db"
    database.unlink() if harm == "missing" else database.write_bytes(
        database.read_bytes()[: 20_000 * (harm != "empty")]
    )
    if newest_too:
        overwrite(max(stopped.state.glob("snapshots/*")), 9000, bytes(30_000))
    lessons, notice = outcome(stopped)
    assert lessons == (2 if newest_too else 4) and "Lost: up to" in notice and ("damaged too" in notice) == newest_too
    assert stopped.client.teach("new", image=swatch(9))["lesson"] > 6


def test_with_no_snapshot_it_does_not_start_empty_in_silence(stopped):
    shutil.rmtree(stopped.state / "snapshots")
    (stopped.state / "lessons.db").unlink()
    assert "no sound snapshot" in outcome(stopped)[1]


def test_scribbles_anywhere_are_harmless_or_told(stopped, tmp_path):
    shutil.copytree(stopped.state, tmp_path / "whole")
    rng, size = random.Random(0), (stopped.state / "lessons.db").stat().st_size
    for _ in range(scale(6, 150)):
        overwrite(stopped.state / "lessons.db", rng.randrange(100, size), rng.randbytes(rng.choice([300, 3000, 9000])))
        lessons, notice = outcome(stopped)
        assert lessons == 6 or (lessons >= 4 and notice)
        stopped.client.teach("new", image=swatch(9))
        stopped.kill()
        shutil.rmtree(stopped.state)
        shutil.copytree(tmp_path / "whole", stopped.state)


def test_state_from_a_newer_version_is_refused_and_not_touched(stopped):
    overwrite(stopped.state / "lessons.db", 60, (99).to_bytes(4))

    def contents():
        return {path: path.read_bytes() for path in stopped.state.rglob("*") if path.is_file()}

    before = contents()
    done = showtell(stopped, "serve", "--mock", "--state", stopped.state)
    assert done.returncode == 1 and "upgrade showtell" in done.stderr and contents() == before


@pytest.mark.long
def test_missing_or_damaged_models_give_the_cure_and_it_carries_on_when_they_come(tmp_path):
    with closing(private_daemon(models=tmp_path / "models")) as daemon:
        daemon.start(wait=False)
        with refused("no_models", "showtell models"):
            daemon.client.wait()
        shutil.copytree(default_folder(), tmp_path / "copy")
        overwrite(model := min((tmp_path / "copy").glob("*.onnx")), 5000, b"scribble")
        (tmp_path / "copy").rename(tmp_path / "models")
        wait_until(lambda: "is damaged" in daemon.log())
        shutil.copy(default_folder() / model.name, tmp_path / "models")
        wait_until(lambda: showtell(daemon, "status").returncode == 0)
