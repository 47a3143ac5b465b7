import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from showtell.hal.mock import World
from showtell.tools.bench.timing import idle_percent
from support.daemons import private_daemon
from support.feeds import BLUE, FED, RED, camera_is, fed_daemon, feeding, running, sees
from support.waiting import wait_until


@contextmanager
def ip_camera(colour, port=0):
    command = ["/usr/bin/python3", Path(__file__).with_name("rtsp_server.py"), str(port)]
    with subprocess.Popen([*command, "0xff{2:02x}{1:02x}{0:02x}".format(*colour)], stdout=subprocess.PIPE) as server:
        try:
            yield int(server.stdout.readline())
        finally:
            server.kill()


def test_an_h264_camera_is_fed_and_found_again_after_it_restarts():
    with fed_daemon() as daemon, ip_camera(RED) as port:
        with running(daemon, "feed", f"rtsp://me:wrong@127.0.0.1:{port}/camera") as printed:
            wait_until(lambda: "401" in printed())
        assert "wrong" not in printed()
    with fed_daemon() as daemon, ExitStack() as first:
        port = first.enter_context(ip_camera(RED))
        with running(daemon, "feed", f"rtsp://me:hunter2@127.0.0.1:{port}/camera") as printed:
            sees(daemon.client, RED)
            first.close()
            camera_is(daemon.client, "missing")
            with ip_camera(BLUE, port):
                sees(daemon.client, BLUE)
        assert "connecting again" in printed() and "hunter2" not in printed() + daemon.log()


def test_fifteen_frames_a_second_cost_the_idle_daemon_under_a_tenth_of_a_core():
    world = World()
    world.place("cup")
    noisy = np.clip(world.render() + np.random.default_rng(0).normal(0, 5, (480, 640, 3)), 0, 255).astype(np.uint8)
    with private_daemon(**FED) as daemon, feeding(daemon.client, noisy):
        daemon.client.look()
        time.sleep(2)
        percent = idle_percent(daemon.process.pid, 10)
    print(f"{percent:.1f}% of a core")
    assert percent < 10
