"""Routes that move the arm, halt it and calibrate it."""

import asyncio
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ..arm.calibration import Calibration, Pair
from ..arm.replies import ArmState, Begun, Calibrated, JointsMeasured, Marked, Moved, Poses, Shown
from ..arm.requests import ArmRequests
from ..arm.sheet import RULER_MM
from ..arm.zeros import POSES
from ..skills.calibrate import SPOTS, Calibrating
from ..skills.fetch import Fetching
from ..skills.measure_joints import JointMeasuring
from .bodies import Body, Id, Position, TheCaller, WithNaming, point


class PointAt(WithNaming):
    at: Position | None = None
    object: Id | None = None


class Pick(PointAt):
    to: Position | None = None


class Resume(Body):
    parked: Annotated[bool, Field(strict=True)] = False


class Calibrate(Body):
    points: Annotated[list[Pair], Field(max_length=200)] | None = None


class Sheet(Body):
    ruler_mm: Annotated[float, Field(ge=50, le=1000, description="How long the sheet's line came out")] = RULER_MM


class Pose(Body):
    pose: Annotated[int, Field(ge=0, lt=len(POSES), strict=True)]


class Show(Body):
    spot: Annotated[int, Field(ge=0, lt=SPOTS, strict=True)]


class Mark(Body):
    at: Position | None = None


def routes(arm: ArmRequests, fetching: Fetching, calibrating: Calibrating, joints: JointMeasuring) -> APIRouter:
    router = APIRouter(prefix="/v1")

    @router.post("/point")
    def point_at(body: PointAt, caller: TheCaller) -> Moved:
        return fetching.point(body.naming(), point(body.at), body.object, caller)

    @router.post("/pick")
    def pick(body: Pick, caller: TheCaller) -> Moved:
        return fetching.pick(body.naming(), point(body.at), body.object, caller, point(body.to))

    @router.post("/stop")
    async def stop() -> ArmState:
        """Runs on the event loop and ignores its body, so that nothing can delay it or have it refused."""
        await asyncio.shield(asyncio.wrap_future(arm.control.halt("it was told to stop")))
        return arm.control.report()

    @router.post("/arm/resume")
    def resume(body: Resume) -> ArmState:
        arm.control.resume(body.parked)
        return arm.control.report()

    @router.post("/arm/park")
    def park(body: Body, caller: TheCaller) -> ArmState:
        fetching.park(caller)
        return arm.control.report()

    @router.post("/arm/open")
    def open_jaws(body: Body, caller: TheCaller) -> ArmState:
        fetching.open_jaws(caller)
        return arm.control.report()

    @router.post("/arm/release")
    def release(body: Body) -> ArmState:
        arm.control.release()
        return arm.control.report()

    @router.post("/calibrate")
    def calibrate(body: Calibrate, caller: TheCaller) -> Calibrated:
        """From points measured by other means; with none, the mock arm goes through the steps below by itself."""
        if body.points is not None:
            return _calibrated(calibrating.finish(body.points))
        with arm.session(caller, calibrating=True) as session:
            return _calibrated(calibrating.rehearse(session))

    @router.post("/calibrate/sheet")
    def sheet(body: Sheet) -> Calibrated:
        """Finds the printed sheet on the table. It needs no arm, and gives an arm no leave to move."""
        return _calibrated(calibrating.from_sheet(body.ruler_mm))

    @router.get("/calibrate/poses")
    def poses() -> Poses:
        return Poses(poses=list(POSES))

    @router.post("/calibrate/pose")
    def pose(body: Pose) -> ArmState:
        """The released arm is now held in this pose."""
        joints.record(body.pose)
        return arm.control.report()

    @router.post("/calibrate/joints")
    def measure_joints(body: Body) -> JointsMeasured:
        zeros = joints.finish()
        return JointsMeasured(zeros_deg=zeros.by_name, error_mm=round(zeros.error_mm, 2))

    @router.post("/calibrate/start")
    def start(body: Body, caller: TheCaller) -> Begun:
        with arm.session(caller, calibrating=True) as session:
            calibrating.start(session)
        return Begun(spots=SPOTS)

    @router.post("/calibrate/show")
    def show(body: Show, caller: TheCaller) -> Shown:
        with arm.session(caller, calibrating=True) as session:
            return Shown(mm=calibrating.show(session, body.spot))

    @router.post("/calibrate/mark")
    def mark(body: Mark, caller: TheCaller) -> Marked:
        with arm.session(caller, calibrating=True) as session:
            return Marked(at=calibrating.mark(session, body.at))

    @router.post("/calibrate/finish")
    def finish(body: Body) -> Calibrated:
        return _calibrated(calibrating.finish(None))

    @router.post("/calibrate/cancel")
    def cancel(body: Body) -> ArmState:
        calibrating.cancel()
        return arm.control.report()

    return router


def _calibrated(calibration: Calibration) -> Calibrated:
    return Calibrated(error_mm=round(calibration.error_mm, 2), points=len(calibration.points))
