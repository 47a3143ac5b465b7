"""Every other command, through the API and the command line, with a small store and a large one."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from ..launch import PrivateDaemon
from .report import Report
from .timing import milliseconds

SLOW = ("snapshot", "export", "import", "restore", "forget --purge")  # timed once, and last


def line(daemon: PrivateDaemon, *arguments: object) -> list[str]:
    return [str(Path(sys.executable).with_name("showtell")), "--socket", str(daemon.socket), *map(str, arguments)]


def time_all(small: PrivateDaemon, large: PrivateDaemon, frame: bytes, sound: bytes, quick: bool) -> Report:
    columns = [f"{way}, {size} lessons" for size in ("10", "10,000") for way in ("API", "CLI")]
    one, other = (_time(daemon, frame, sound, 1 if quick else 3) for daemon in (small, large))
    return Report("Other commands, ms", ["", *columns], [[f"`{name}`", *one[name], *other[name]] for name in one], 0)


def _time(daemon: PrivateDaemon, frame: bytes, sound: bytes, repeats: int) -> dict[str, list[float]]:
    robot, picture, recording, export = daemon.client, *(daemon.folder / name for name in ("a.jpg", "a.flac", "a.zip"))
    picture.write_bytes(frame)
    recording.write_bytes(sound)
    robot.mock("place", thing="cup")
    lesson = robot.words()["words"][0]["lessons"][0]

    def ask() -> None:
        robot.ask(image=picture)

    def teach() -> None:
        robot.teach("spare", image=picture)

    # Each command's call, its arguments, and what is done before it and after it.
    commands: dict[str, tuple[Callable[[], Any], list[object], Any, Any]] = {
        "status": (robot.status, [], None, None),
        "stop": (robot.stop, [], None, None),
        "words": (robot.words, [], None, None),
        "look": (robot.look, [], None, None),
        "find": (lambda: robot.find(audio=recording), ["--audio", recording], None, None),
        "correct": (lambda: robot.correct("spare"), ["spare"], ask, robot.undo),
        "rename": (lambda: robot.rename("thing 0", "spare"), ["thing 0", "spare"], None, robot.undo),
        "move": (lambda: robot.move(lesson, "thing 1"), [lesson, "thing 1"], None, robot.undo),
        "merge": (lambda: robot.merge("thing 0", "thing 1"), ["thing 0", "thing 1"], None, robot.undo),
        "forget": (lambda: robot.forget("thing 0"), ["thing 0", "--yes"], None, robot.undo),
        "undo": (robot.undo, [], teach, None),
        "snapshot": (robot.snapshot, [], robot.snapshot, None),
        "export": (lambda: robot.export(export), [export], None, None),
        "import": (lambda: robot.import_(export), [export], None, None),
        "restore": (robot.restore, [], None, None),
        "forget --purge": (lambda: robot.forget("thing 2", purge=True), ["thing 3", "--yes"], None, None),
    }
    times: dict[str, list[float]] = {}
    for name, (call, arguments, before, after) in commands.items():
        command = line(daemon, *name.split(), *arguments)
        for job in (call, lambda: subprocess.run(command, capture_output=True, check=True)):  # noqa: B023
            taken = []
            for _ in range(1 if name in SLOW else repeats):
                before and before()
                taken.append(milliseconds(job))
                after and after()
            times.setdefault(name, []).append(median(taken))
    return times
