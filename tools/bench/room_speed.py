"""Times through the socket in real rooms: finding, listing and outlining, beside SAM in this process."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import cv2

from ...learner import media
from ...learner.percepts import Box, Picture
from ..client import Client, ShowtellError
from .frames import Room
from .picture_peers import Dino
from .report import Report, Trial
from .segmenting_peers import everything, sam_mask
from .timing import by_turns, milliseconds

SIZE = 640, 480
SETS = "drinks", "sweets"  # 11 names, which nothing was tuned on
FRAMES, PEER_FRAMES = 7, 2  # of each set


class Search(NamedTuple):
    frame: Picture
    jpeg: bytes
    name: str  # of a thing in it
    box: Box
    other: str  # another name of its set


def run(trial: Trial, small: Client, large: Client) -> Report:
    """`small` knows nothing yet. Both robots are taught each set's names once, by a box."""
    sets = [_taught(trial, name, (small, large)) for name in SETS[: 1 if trial.quick else None]]
    searches = [search for own in sets for search in own]
    rows = by_turns({"`find`": partial(_find, small), "`find`, 1,000 words": partial(_find, large)}, searches)
    rows |= by_turns({"`look`": partial(_look, small), "`look`, 1,000 words": partial(_look, large)}, searches)
    rows |= by_turns(
        {
            "`find`, and": partial(_find, small),
            "`find` again, for another name": lambda search: small.find(search.other, image=search.jpeg),
            "`ask` about a box": lambda search: small.ask(image=search.jpeg, box=search.box),
        },
        searches,
    )
    del rows["`find`, and"]
    clicks: dict[str, Callable[[Search], Any]] = {"`outline` of a click": partial(_outline, small)}
    if trial.peers:
        clicks["SAM 2.1-tiny, a click"] = lambda search: sam_mask(search.frame, _middle(search.box))
        sam_mask(searches[0].frame, (0, 0))
        dino, some = Dino(trial.setup), [search for own in sets for search in own[:PEER_FRAMES]]
        rows |= by_turns(
            {"SAM 2.1-tiny and DINOv2-small on all pieces": lambda each: everything(dino, each.frame)}, some
        )
    rows |= by_turns(clicks, searches)
    times: list[list[str | float]] = [[name, taken] for name, taken in rows.items()]
    return Report("A new 640x480 frame of a real room", ["", "ms"], times + _moved(small), 0)


def _taught(trial: Trial, title: str, robots: tuple[Client, ...]) -> list[Search]:
    room = Room(trial.data, title, trial.setup)

    def search(name: str, frame: str) -> Search:
        picture = room.picture(frame)
        scales = [new / old for new, old in zip(SIZE, picture.shape[1::-1], strict=True)] * 2
        x, y, width, height = (round(n * scale) for n, scale in zip(room.boxes[frame][name][0], scales, strict=True))
        picture, other = cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA), room.names[room.names.index(name) - 1]
        return Search(picture, media.jpeg(picture), f"{title} {name}", (x, y, width, height), f"{title} {other}")

    taught, asked = room.split(0, 1)
    for lesson in (search(*each) for each in taught):
        for robot in robots:
            robot.teach(lesson.name, image=lesson.jpeg, box=lesson.box)
    frames = [frame for frame in asked if room.boxes[frame]][: 1 if trial.quick else FRAMES]
    return [search(next(iter(room.boxes[frame])), frame) for frame in frames]


def _find(robot: Client, search: Search) -> None:
    robot.find(search.name, image=search.jpeg)


def _look(robot: Client, search: Search) -> None:
    robot.look(image=search.jpeg)


def _outline(robot: Client, search: Search) -> None:
    with suppress(ShowtellError):
        robot.outline(image=search.jpeg, at=_middle(search.box))


def _middle(box: Box) -> tuple[int, int]:
    return box[0] + box[2] // 2, box[1] + box[3] // 2


def _moved(robot: Client) -> list[list[str | float]]:
    """On the mock table, whose camera is fixed."""
    for thing in (drawings := robot.get("/v1/mock")["drawings"][:8]):
        with suppress(ShowtellError):
            robot.mock("place", thing=thing, size=90)
    first, again = milliseconds(robot.look), milliseconds(robot.look)
    count, things, times = len(robot.look()["objects"]), robot.get("/v1/mock")["things"], []
    robot.teach("wanted", at=things[-1]["at"])
    robot.find("wanted")
    for thing, drawing in zip(things[:5], drawings, strict=False):
        robot.mock("clear", id=thing["id"])
        robot.mock("place", thing=drawing, size=90)
        times.append(milliseconds(lambda: robot.find("wanted")))
    robot.mock("clear")
    return [
        [f"`look` at {count} new things on a plain table", first],
        ["`look` there again, with nothing changed", again],
        ["`find` there, after one thing has moved", median(times)],
    ]
