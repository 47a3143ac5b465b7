"""Times through the socket, beside the peers' times in this process; and how they grow with the vocabulary."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np

from ...learner import media
from ...learner.speech.word import isolate_word
from ..client import Client
from ..launch import PrivateDaemon
from . import commands, room_speed, stock
from .conditions import on_table
from .objects import everyday
from .picture_peers import PEERS, Peer
from .report import Report, Trial
from .timing import by_turns, idle_percent, megabytes, milliseconds
from .word_peers import LocalWake

REPEATS = 30


def run(trial: Trial) -> list[Report]:
    sizes = {"empty": (0, 0), "small": (10, 1), "1,000 recordings": (1000, 1), "large": (1000, 10)}
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        daemons = {}
        for name, (words, each) in sizes.items():
            stock.fill(trial, Path(scratch, name), min(words, 4) if trial.quick else words, each)
            daemons[name] = PrivateDaemon(
                Path(scratch, name), threads=trial.setup.models.threads, models=trial.setup.models.folder
            )
            stack.callback(daemons[name].close)
        starts = {name: _start(daemons[name]) for name in ("empty", "small", "large", "1,000 recordings")}
        time.sleep(0 if trial.quick else 20)  # a large store is verified after the start
        small, large = daemons["small"], daemons["large"]
        repeats = 2 if trial.quick else REPEATS
        photos = [np.asarray(cv2.imread(str(path))) for path in stock.things(trial, 4 if trial.quick else 10)]
        frames = [media.jpeg(on_table(photos[seed % len(photos)], seed)) for seed in range(repeats)]
        sounds = [paths[-1 - i // 10].read_bytes() for i, paths in enumerate(stock.takes(trial)[:10] * 3)][:repeats]
        reports = [
            _asking(trial, small.client, frames),
            _hearing(trial, daemons["1,000 recordings"].client, repeats),
            _growth(small.client, large.client, frames, sounds),
        ]
        assert large.process
        rest = Report("The rest", ["Measure", "Figure"], digits=2)
        rest.rows += _status(small, repeats)
        rest.rows += [[f"Ready after a start, {name} store, s", starts[name] / 1000] for name in ("empty", "large")]
        rest.rows.append(["Memory with the large store, MB", megabytes(large.process.pid)])
        rest.rows.append(["Its peak so far, MB", megabytes(large.process.pid, "VmHWM")])
        large.client.snapshot()  # which waits for those that the undoing above has started
        rest.rows.append(["Idle, % of a core", idle_percent(large.process.pid, 0.2 if trial.quick else 10)])
        reports += [rest, room_speed.run(trial, daemons["empty"].client, large.client)]
        return [*reports, commands.time_all(small, large, frames[0], sounds[0], trial.quick)]


def _start(daemon: PrivateDaemon) -> float:
    times = []
    for _ in range(3):
        daemon.kill()
        times.append(milliseconds(daemon.start))
    return median(times)


def _asking(trial: Trial, robot: Client, frames: list[bytes]) -> Report:
    def peer_asks(peer: Peer, frame: bytes) -> None:
        peer.describe(peer.segmenter.portrait(media.read_picture(frame)[0]))

    jobs: dict[str, Callable[[bytes], Any]] = {"showtell `ask`": lambda frame: robot.ask(image=frame)}
    peers = {name: kind(trial.setup) for name, kind in PEERS.items()} if trial.peers else {}
    jobs |= {f"Our segmenting, then {name}": partial(peer_asks, peer) for name, peer in peers.items()}
    if peers:
        dino = next(iter(peers.values()))
        crop = dino.segmenter.portrait(media.read_picture(frames[0])[0])
        jobs["One pass of DINOv2-small on torch"] = lambda _: dino.describe(crop)
    categories = list(everyday(trial).files.values())
    others: dict[str, list[Any]] = {
        "The taught objects": frames,
        "Others of their kinds": [paths[-1 - i // 10] for i, paths in enumerate(categories[:10] * 3)],
        "Unknown kinds": [paths[-1] for paths in categories[-REPEATS:]],
    }
    by_turns(jobs, frames[:1])
    columns = []
    for given in others.values():
        shown = [g if isinstance(g, bytes) else _filmed(g, seed) for seed, g in enumerate(given[: len(frames)])]
        columns.append(by_turns(jobs, shown))
    rows: list[list[str | float]] = [[name, *(column[name] for column in columns)] for name in jobs]
    return Report("A new 640x480 frame, 10 words known, ms", ["", *others], rows)


def _filmed(photo: Path, seed: int) -> bytes:
    return media.jpeg(on_table(np.asarray(cv2.imread(str(photo))), seed))


def _hearing(trial: Trial, robot: Client, repeats: int) -> Report:
    jobs: dict[str, Callable[[bytes], Any]] = {"showtell `hear`": robot.hear}
    if trial.peers:
        peer = LocalWake(trial.setup)
        peer.warm_up()
        for word in robot.words()["words"]:
            recording = robot.fetch(f"/v1/lessons/{word['example']}/recording")
            peer.learn(word["example"], word["id"], peer.describe(media.read_sound(recording)))
        jobs["local-wake"] = lambda sound: peer.recognise(isolate_word(media.read_sound(sound)))
    takes, rng = stock.takes(trial), np.random.default_rng(0)
    studio = [paths for paths in takes if paths[0].parents[1].name == "english150"]
    asked = {
        title: [media.read_sound(paths[-1].read_bytes()) for paths in some[:repeats]]
        for title, some in (("arabic40", takes), ("english150", studio))
    }
    asked["arabic40 in white noise"] = [
        sound + rng.standard_normal(len(sound), np.float32) * sound.std() / 10**0.5 for sound in asked["arabic40"]
    ]
    columns = [by_turns(jobs, map(media.flac, sounds)) for sounds in asked.values()]
    rows: list[list[str | float]] = [[name, *(column[name] for column in columns)] for name in jobs]
    return Report("A word among 1,000 recordings, by another speaker, ms", ["", *asked], rows)


def _growth(small: Client, large: Client, frames: list[bytes], sounds: list[bytes]) -> Report:
    def teach(robot: Client, index: int) -> None:
        taught = milliseconds(lambda: robot.teach(image=frames[index], audio=sounds[index]))
        teaching[robot].append(taught)
        robot.undo()

    teaching: dict[Client, list[float]] = {small: [], large: []}
    report = Report("As the vocabulary grows", ["", "10 lessons, ms", "10,000 lessons, ms", "Ratio"], digits=2)
    jobs: dict[str, Callable[[Client, int], Any]] = {
        "`ask`": lambda robot, index: robot.ask(image=frames[index]),
        "`hear`": lambda robot, index: robot.hear(sounds[index]),
    }
    for name, job in jobs.items():
        times = by_turns({"small": partial(job, small), "large": partial(job, large)}, range(len(frames)))
        report.rows.append([name, *times.values(), times["large"] / times["small"]])
    for index in range(len(frames)):
        for robot in teaching:
            teach(robot, index)
    first, second = map(median, teaching.values())
    report.rows.append(["`teach` with a recording", first, second, second / first])
    return report


def _run(line: list[str], _: int) -> None:
    subprocess.run(line, capture_output=True, check=True)


def _status(daemon: PrivateDaemon, repeats: int) -> list[list[str | float]]:
    lines = {"python -c pass": [sys.executable, "-c", "pass"], "showtell status": commands.line(daemon, "status")}
    jobs: dict[str, Callable[[int], Any]] = {name: partial(_run, line) for name, line in lines.items()}
    return [[f"`{name}`, whole process, ms", taken] for name, taken in by_turns(jobs, range(repeats)).items()]
