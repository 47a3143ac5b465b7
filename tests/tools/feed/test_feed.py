import json
import os
import sys
import threading
import time
from types import SimpleNamespace

import av
import pytest

from showtell.learner import media
from showtell.learner.errors import Refused
from showtell.tools.feed.pusher import Pusher, Shot
from showtell.tools.feed.sources import Backlog, Source
from support.daemons import showtell
from support.feeds import BLUE, RED, camera_is, disc, fed_daemon, phone, running, sees
from support.waiting import wait_until


def film(path, pictures, rotation=0):
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=10, width=640, height=480)
        if rotation:
            stream.set_display_rotation(rotation)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return path


def test_a_phone_is_the_camera_through_its_own_faults_and_the_daemons_and_its_password_stays_secret():
    with fed_daemon() as daemon, phone() as camera:
        robot, env = daemon.client, {**os.environ, "SHOWTELL_FEED": f"http://me:hunter2@{camera.host}/v?pwd=hunter2"}
        with running(daemon, "feed", env=env) as printed:
            sees(robot, RED)
            robot.teach("red")
            camera.picture = None
            camera_is(robot, "missing")
            camera.picture = disc(BLUE)
            sees(robot, BLUE)
            daemon.stop()
            wait_until(lambda: "still trying" in printed())
            camera.picture = disc(RED)
            daemon.start()
            sees(robot, RED)
            assert robot.ask()["answer"]["name"] == "red"
        assert f"http://{camera.host}: " in printed() and "hunter2" not in printed() + daemon.log()


@pytest.mark.parametrize(
    "address",
    ["rtsp://me:hunter2/x@127.0.0.1/", "rtsp://me:12#hunter2@127.0.0.1/", "me:hunter2@127.0.0.1/", "ftp://hunter2"],
)
def test_a_mistyped_address_is_refused_without_showing_its_password(address):
    with pytest.raises(Refused) as refusal:
        Source.of(address)
    assert "hunter2" not in refusal.value.message


@pytest.mark.skipif(not hasattr(av.VideoStream, "set_display_rotation"), reason="this PyAV cannot write a turned video")
def test_a_file_plays_upright_at_its_own_speed(tmp_path):
    began = time.monotonic()
    shots = list(Source.of(str(film(tmp_path / "a.mp4", [disc(RED, (100, 100))] * 6, -90))).shots(15, 0))
    assert len(shots) == 6 and time.monotonic() - began >= 0.5
    picture = media.read_picture(shots[0].encode())[0]
    assert picture.shape == (640, 480, 3) and picture[100, 380] == pytest.approx(RED, abs=25)


def test_a_file_ends_the_command_and_what_cannot_work_is_refused(tmp_path, plain):
    video = film(tmp_path / "a.mp4", [disc(RED)] * 3)
    (tmp_path / "notes.mp4").write_text("not a video")
    with fed_daemon() as daemon:
        assert 1 <= json.loads(showtell(daemon, "feed", video, "--json").stdout)["frames"] <= 3
        assert "cannot play" in showtell(daemon, "feed", tmp_path / "notes.mp4").stderr
    refusal = showtell(plain, "feed", video, "--loop")
    assert refusal.returncode == 1 and "camera.driver: feed" in refusal.stderr


def test_a_pi_camera_is_read_from_its_program(tmp_path, monkeypatch):
    (tmp_path / "frame.jpg").write_bytes(file := media.jpeg(disc(BLUE)))
    (program := tmp_path / "rpicam-vid").write_text(
        f"#!{sys.executable}\nimport sys\nassert 'mjpeg' in sys.argv and sys.argv[-2:] == ['-o', '-']\n"
        f"sys.stdout.buffer.write(open({str(tmp_path / 'frame.jpg')!r}, 'rb').read() * 20)"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [shot.encode() for shot in Source.of("picamera").shots(15, 0)] == [file] * 20


def test_frames_that_come_while_the_daemon_is_slow_are_dropped():
    sent, slow = [], threading.Event()
    robot = SimpleNamespace(feed=lambda file, **_: sent.append(file) or (slow.wait() and {"time": 0}))
    with Pusher(robot, "test", 60, print) as pusher:
        for number in range(50):
            pusher.offer(Shot(lambda number=number: number, 0))
            wait_until(lambda: sent)
        slow.set()
    assert sent == [0, 49]


def test_a_pile_up_is_told_from_a_slow_clock():
    backlog = Backlog()
    assert max(backlog.seconds(0.9998 * second, 100 + second) for second in range(86_400)) < 0.001
    assert backlog.seconds(0.9998 * 86_400, 100 + 86_402) == pytest.approx(2, abs=0.01)
