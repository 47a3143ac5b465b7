"""The camera's frames: getting one, and feeding them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from ...hal.camera.feed import FeedCamera, FrameRefused
from ...learner import media
from ...learner.errors import Refused
from ..runtime.clock import unix_time
from ..runtime.devices import Devices
from .bodies import Body, File, contents
from .guard import is_raw_frame

Source = Annotated[str, Query(min_length=1, max_length=100, pattern=r"^[ -~]+$", description="Names the camera")]
Age = Annotated[float, Query(ge=0, le=10**6, description="Seconds since the frame was exposed")]


class Frame(Body):
    image: File


class Fed(BaseModel):
    time: float  # when the frame was exposed, in Unix seconds, as its sightings will say


_RAW = {"schema": {"type": "string", "format": "binary"}}
_BODIES: dict[str, Any] = {
    "application/json": {"schema": Frame.model_json_schema()},
    "image/jpeg": _RAW,
    "image/png": _RAW,
}


def routes(devices: Devices) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.get("/frame", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
    def frame() -> Response:
        return Response(media.jpeg(devices.camera.fresh().pixels), media_type="image/jpeg")

    @router.post("/frame", openapi_extra={"requestBody": {"required": True, "content": _BODIES}})
    async def feed(request: Request, source: Source = "a client", age: Age = 0) -> Fed:
        """The next frame of a camera whose driver is `feed`."""
        if not isinstance(camera := devices.camera.device, FeedCamera):
            cure = "set `camera.driver: feed` in the config, and reload"
            raise Refused("not_feed", f"the camera's driver is {devices.camera.state.driver}; {cure}")
        body = await request.body()
        try:
            taken_at = camera.push(body if is_raw_frame(request) else _image(body), source, age)
        except FrameRefused as error:
            raise Refused(error.code, str(error)) from None
        return Fed(time=unix_time(taken_at))

    return router


def _image(body: bytes) -> bytes:
    try:
        return contents("image", Frame.model_validate_json(body).image) or b""
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise Refused(
                "bad_request", "the body is not JSON; send a bare picture as image/jpeg or image/png"
            ) from None
        raise RequestValidationError([{**each, "loc": ("body", *each["loc"])} for each in error.errors()]) from None
