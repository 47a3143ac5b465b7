"""Reviewing what has been learned."""

from typing import Annotated

from fastapi import APIRouter, Path

from ..skills.progress import Progress, Reasons, Review
from .bodies import TheCaller


def routes(progress: Progress) -> APIRouter:
    router = APIRouter(prefix="/v1/review")

    @router.get("")
    def review(caller: TheCaller) -> Review:
        return progress.review(caller)

    @router.get("/objects/{object}")
    def reasons(object: Annotated[int, Path(ge=0, lt=2**53)], caller: TheCaller) -> Reasons:
        return progress.reasons(object, caller)

    return router
