"""Routes that move the arm, halt it and calibrate it."""

import asyncio
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ..arm import actions
from ..arm.calibration import Calibration, Pair
from ..arm.guide import SPOTS
from ..arm.rehearsal import rehearse
from ..arm.replies import ArmState, Begun, Calibrated, Marked, Moved, Shown
from .bodies import Body, Id, Position, TheCaller, TheRobot, WithNaming, point

router = APIRouter(prefix="/v1")


class Point(WithNaming):
    at: Position | None = None
    object: Id | None = None


class Pick(Point):
    to: Position | None = None


class Resume(Body):
    parked: Annotated[bool, Field(strict=True)] = False


class Calibrate(Body):
    points: Annotated[list[Pair], Field(max_length=200)] | None = None


class Show(Body):
    spot: Annotated[int, Field(ge=0, lt=SPOTS, strict=True)]


class Mark(Body):
    at: Position | None = None


@router.post("/point")
def point_at(body: Point, robot: TheRobot, caller: TheCaller) -> Moved:
    return robot.arm.point(body.naming(), point(body.at), body.object, caller)


@router.post("/pick")
def pick(body: Pick, robot: TheRobot, caller: TheCaller) -> Moved:
    return robot.arm.pick(body.naming(), point(body.at), body.object, caller, point(body.to))


@router.post("/stop")
async def stop(robot: TheRobot) -> ArmState:
    """Runs on the event loop and ignores its body, so that nothing can delay it or have it refused."""
    await asyncio.shield(asyncio.wrap_future(robot.arm.halt("it was told to stop")))
    return robot.arm.report()


@router.post("/arm/resume")
def resume(body: Resume, robot: TheRobot) -> ArmState:
    robot.arm.resume(body.parked)
    return robot.arm.report()


@router.post("/arm/park")
def park(body: Body, robot: TheRobot, caller: TheCaller) -> ArmState:
    with robot.arm.errand(caller) as errand:
        actions.park(errand)
    return robot.arm.report()


@router.post("/arm/open")
def open_jaws(body: Body, robot: TheRobot, caller: TheCaller) -> ArmState:
    with robot.arm.errand(caller) as errand:
        actions.open_jaws(errand)
    return robot.arm.report()


@router.post("/arm/release")
def release(body: Body, robot: TheRobot) -> ArmState:
    robot.arm.release()
    return robot.arm.report()


@router.post("/calibrate")
def calibrate(body: Calibrate, robot: TheRobot, caller: TheCaller) -> Calibrated:
    """From points measured by other means; with none, the mock arm goes through the steps below by itself."""
    if body.points is not None:
        return _calibrated(robot.arm.guide.finish(body.points))
    with robot.arm.errand(caller) as errand:
        return _calibrated(rehearse(errand))


@router.post("/calibrate/start")
def start(body: Body, robot: TheRobot, caller: TheCaller) -> Begun:
    with robot.arm.errand(caller) as errand:
        robot.arm.guide.start(errand)
    return Begun(spots=SPOTS)


@router.post("/calibrate/show")
def show(body: Show, robot: TheRobot, caller: TheCaller) -> Shown:
    with robot.arm.errand(caller) as errand:
        return Shown(mm=robot.arm.guide.show(errand, body.spot))


@router.post("/calibrate/mark")
def mark(body: Mark, robot: TheRobot, caller: TheCaller) -> Marked:
    with robot.arm.errand(caller) as errand:
        return Marked(at=robot.arm.guide.mark(errand, body.at))


@router.post("/calibrate/finish")
def finish(body: Body, robot: TheRobot) -> Calibrated:
    return _calibrated(robot.arm.guide.finish(None))


@router.post("/calibrate/cancel")
def cancel(body: Body, robot: TheRobot) -> ArmState:
    robot.arm.guide.cancel()
    return robot.arm.report()


def _calibrated(calibration: Calibration) -> Calibrated:
    return Calibrated(error_mm=round(calibration.error_mm, 2), points=len(calibration.points))
