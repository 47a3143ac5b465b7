"""The parts that requests share."""

import base64
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from ...learner.errors import Refused
from ...learner.percepts import Point
from ..perception.selection import Target
from ..runtime.caller import Caller
from ..skills.hear import Naming

Id = Annotated[int, Field(ge=0, lt=2**53, strict=True)]
Coordinate = Annotated[float, Field(ge=-(10**6), le=10**6, strict=True)]
Position = tuple[Coordinate, Coordinate]
Clicks = Annotated[list[Position], Field(max_length=12, description="Points on parts of the thing, or on what is not")]
File = Annotated[str, Field(description="A file's contents, in base64")]


async def _caller(request: Request) -> Caller:
    return request.state.caller


TheCaller = Annotated[Caller, Depends(_caller)]


def contents(field: str, text: str | None) -> bytes | None:
    try:
        return None if text is None else base64.b64decode(text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise Refused("bad_request", f"{field} is not base64; send the file's contents, not its path") from None


def point(position: Position | None) -> Point | None:
    return None if position is None else (round(position[0]), round(position[1]))


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class WithImage(Body):
    image: File | None = None

    def picture(self) -> bytes | None:
        return contents("image", self.image)


class WithPrompt(WithImage):
    at: Position | None = None
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    include: Clicks = []
    exclude: Clicks = []

    def target(self) -> Target:
        box = self.box and (round(self.box[0]), round(self.box[1]), round(self.box[2]), round(self.box[3]))
        include, exclude = (tuple((round(x), round(y)) for x, y in each) for each in (self.include, self.exclude))
        return Target(self.picture(), point(self.at), None, box, include, exclude)


class WithTarget(WithPrompt):
    object: Id | None = None

    def target(self) -> Target:
        return replace(super().target(), object=self.object)


class WithWord(Body):
    name: str | None = None
    word: Id | None = None


class WithNaming(WithWord):
    audio: File | None = None

    def naming(self, listen: bool = False) -> Naming:
        return Naming(self.name, self.word, contents("audio", self.audio), listen)
