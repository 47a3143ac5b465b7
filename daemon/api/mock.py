"""Driving the simulated table."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ...hal.mock import DRAWINGS, World
from ...learner import media
from ...learner.errors import Refused
from ...learner.percepts import RATE
from ..perception.views import Views
from ..runtime.config import DEVICES, LiveConfig
from .bodies import Body, Coordinate, File, Id, Position, contents, point

Level = Annotated[int, Field(ge=0, le=255)]
Colour = Annotated[tuple[Level, Level, Level], Field(description="Red, green, blue")]
Seconds = Annotated[float, Field(ge=0, le=60)]


class Place(Body):
    thing: str | None = None
    image: File | None = None
    at: Position | None = None
    angle: Coordinate | None = None
    size: Annotated[int, Field(ge=16, le=480)] | None = None
    colour: Colour | None = None
    variant: Annotated[int, Field(ge=0, le=1000)] = 0


class Clear(Body):
    id: Id | None = None
    at: Position | None = None


class Say(Body):
    text: Annotated[str, Field(max_length=500)] | None = None
    voice: Annotated[int, Field(ge=0, le=1000)] = 0
    audio: File | None = None
    delay: Seconds = 0


class Plug(Body):
    device: Literal["camera", "microphone", "speaker", "arm"]


class Surface(Body):
    colour: Colour | None = None
    light: Annotated[float, Field(ge=0.1, le=2)] | None = None


class Hand(Body):
    seconds: Seconds = 1.5


class Thing(BaseModel):
    id: int
    at: tuple[int, int]
    angle: float


class Scene(BaseModel):
    things: list[Thing]
    drawings: list[str]
    spoken: int  # how many sounds the speaker has played


@contextmanager
def _world(world: World, config: LiveConfig) -> Iterator[World]:
    if all(getattr(config.now, device).driver != "mock" for device in DEVICES):
        raise Refused("not_mock", "this daemon has no mock devices; start one with `showtell serve --mock`")
    try:
        yield world
    except ValueError as error:
        raise Refused("bad_request", str(error)) from None


def _scene(world: World) -> Scene:
    things = [Thing(id=thing.id, at=thing.at, angle=thing.angle) for thing in world.things()]
    return Scene(things=things, drawings=sorted(DRAWINGS), spoken=world.spoken[-1].number if world.spoken else 0)


def _bgr(colour: Colour | None) -> tuple[int, int, int] | None:
    return colour and colour[::-1]


def routes(simulated: World, views: Views, config: LiveConfig) -> APIRouter:
    router = APIRouter(prefix="/v1/mock")

    @router.get("")
    def scene() -> Scene:
        with _world(simulated, config) as world:
            return _scene(world)

    @router.post("/place")
    def place(body: Place) -> Thing:
        with _world(simulated, config) as world:
            if (body.thing is None) == (body.image is None):
                raise ValueError(f"give a picture, or one of {', '.join(sorted(DRAWINGS))}")
            thing = views.take(contents("image", body.image)).picture if body.thing is None else body.thing
            placed = world.place(thing, point(body.at), body.angle, body.size, _bgr(body.colour), body.variant)
            return Thing(id=placed.id, at=placed.at, angle=placed.angle)

    @router.post("/clear")
    def clear(body: Clear) -> Scene:
        with _world(simulated, config) as world:
            if (at := point(body.at)) is not None:
                if (thing := world.thing_at(at)) is None:
                    raise ValueError(f"nothing lies at {at[0]},{at[1]}")
                world.remove(thing.id)
            elif body.id is not None:
                world.remove(body.id)
            else:
                world.clear()
            return _scene(world)

    @router.post("/say")
    def say(body: Say) -> Scene:
        with _world(simulated, config) as world:
            audio = contents("audio", body.audio)
            if (body.text is None) == (audio is None):
                raise ValueError("give either the text to say or a recording")
            samples, rate = (
                (media.read_sound(audio), RATE) if audio is not None else world.voice(body.text or "", body.voice)
            )
            world.say(samples, rate, body.delay)
            return _scene(world)

    @router.post("/unplug")
    def unplug(body: Plug) -> Scene:
        with _world(simulated, config) as world:
            world.unplug(body.device)
            return _scene(world)

    @router.post("/plug")
    def plug(body: Plug) -> Scene:
        with _world(simulated, config) as world:
            world.plug(body.device)
            return _scene(world)

    @router.post("/table")
    def table(body: Surface) -> Scene:
        with _world(simulated, config) as world:
            world.set_table(_bgr(body.colour), body.light)
            return _scene(world)

    @router.post("/hand")
    def hand(body: Hand) -> Scene:
        with _world(simulated, config) as world:
            world.hand(body.seconds)
            return _scene(world)

    return router
