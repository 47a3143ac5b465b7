import os
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
import pytest

from showtell.daemon.api.guard import MOST_IN_HAND
from showtell.tools.bench.timing import megabytes, milliseconds
from showtell.tools.client import ShowtellError
from showtell.tools.launch import PrivateDaemon
from support import ROOT, scale
from support.daemons import photo, plain_daemon, refused, spoken, swatch
from support.waiting import wait_until

THINGS = ("cup", "star", "horse", "key")


def half_sent(daemon, contents):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(daemon.socket))
    client.sendall(contents)
    return client


@pytest.mark.long
def test_32_clients_get_right_answers_while_others_stall_and_vanish(daemon):
    robot = daemon.client
    for thing in THINGS:
        robot.teach(thing, image=photo(thing))
    unfinished = [
        b"POST /v1/as",
        b"POST /v1/ask HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\n{",
        b"GET /v1/events HTTP/1.1\r\nHost: x\r\n\r\n",
    ]

    def visit(number):
        for turn in range(scale(2, 15)):
            half_sent(daemon, random.choice([*unfinished, b"POST /v1/look HTTP/1.1\r\nHost: x\r\n\r\n"])).close()
            thing = THINGS[(number + turn) % len(THINGS)]
            assert robot.ask(image=photo(thing, 1))["answer"]["name"] == thing

    with ExitStack() as stalled, ThreadPoolExecutor(32) as pool:
        for contents in unfinished * 4:
            stalled.enter_context(half_sent(daemon, contents))
        visits, waits = [pool.submit(visit, number) for number in range(32)], []
        while not all(each.done() for each in visits):
            waits.append((milliseconds(robot.status), milliseconds(robot.stop)))
            time.sleep(0.05)
        assert [each.exception() for each in visits] == [None] * 32
    print(f"\nms for status and stop: median {np.median(waits, 0).round()}, worst {np.max(waits, 0).round()}")


def test_the_queue_is_bounded_and_status_and_stop_pass_it():
    with closing(plain_daemon(engine="support.stuck:Stuck").start()) as daemon, ExitStack() as waiting:
        daemon.client.mock("place", thing="cup")
        for _ in range(MOST_IN_HAND):
            waiting.enter_context(
                half_sent(daemon, b'POST /v1/teach HTTP/1.1\r\nHost: x\r\nContent-Length: 12\r\n\r\n{"name":"a"}')
            )
        assert daemon.client.stop()["halted"] and daemon.client.status()["state"] == "ready"
        with refused("busy"):
            daemon.client.words()
        daemon.kill()


@pytest.mark.long
def test_a_jumping_clock_neither_expires_a_question_nor_reorders_snapshots(tmp_path):
    (clock := tmp_path / "clock").write_text("+0")
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    env = {"LD_PRELOAD": str(library), "FAKETIME_TIMESTAMP_FILE": str(clock), "FAKETIME_NO_CACHE": "1"}
    env |= {"FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0", "PYTHONPATH": str(ROOT / "tests")}
    with closing(PrivateDaemon(threads=1, engine="support.cheap:ByColourAlone")) as daemon:
        robot, names = daemon.start(env=os.environ | env).client, []
        for number, jump in enumerate(("+3000d", "-9000d")):
            robot.ask(image=swatch(number))
            clock.write_text(jump)
            robot.correct(jump)
            names.append(robot.snapshot()["name"])
        assert names[0][7:11] > names[1][7:11] and robot.restore()["restored"] == names[1]


@pytest.mark.long
def test_a_long_life_leaks_no_memory_threads_or_descriptors(daemon):
    robot, rng, pid = daemon.client, random.Random(0), daemon.process.pid
    for thing in THINGS:
        robot.teach(thing, image=photo(thing), audio=spoken(thing))
    devices = ("camera", "microphone", "speaker", "arm")

    def rearrange():
        robot.mock("clear")
        robot.mock("place", thing=rng.choice(THINGS))

    commands = {
        robot.status: 400,
        robot.words: 250,
        robot.snapshots: 60,
        robot.stop: 50,
        lambda: robot.fetch("/v1/lessons/1/picture"): 50,
        lambda: robot.ask(image=b"no picture"): 50,
        lambda: robot.find("nothing"): 50,
        lambda: (robot.rename("cup", "mug"), robot.undo()): 20,
        lambda: robot.open("GET", "/v1/events").close(): 10,
        lambda: robot.mock("plug", device=rng.choice(devices)): 12,
        lambda: robot.mock("unplug", device=rng.choice(devices)): 3,
        robot.frame: 15,
        robot.look: 10,
        robot.ask: 10,
        lambda: robot.find("star"): 5,
        lambda: robot.hear(spoken(rng.choice(THINGS), 1)): 4,
        rearrange: 2,
        lambda: (robot.teach("spare", image=swatch(1)), robot.undo()): 1,
    }

    def live(count):
        for command in rng.choices(list(commands), list(commands.values()), k=count):
            with suppress(ShowtellError):
                command()
        for device in devices:
            robot.mock("plug", device=device)
        time.sleep(1.5)  # for watchers and snapshots to end
        return megabytes(pid), len(os.listdir(f"/proc/{pid}/task")), len(os.listdir(f"/proc/{pid}/fd"))  # noqa: PTH208

    total = scale(2000, 100_000)
    marks = np.array([live(total // 4) for _ in range(4)])
    print(f"\nMB, threads and descriptors after each quarter of {total} commands: {marks.round().tolist()}")
    assert (marks[-1] - marks[1] <= (15, 2, 2)).all()
    wait_until(lambda: all(device["state"] == "ready" for device in robot.status()["devices"].values()))
    assert robot.status()["lessons"] == len(THINGS)
