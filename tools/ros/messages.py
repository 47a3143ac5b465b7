"""The daemon's replies as ROS messages: metres and radians, by REP 103."""

import json
import math
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

Reply = dict[str, Any]

DEPTH = 10  # of each publisher's queue
NAMED, UNKNOWN = ColorRGBA(r=0.1, g=0.7, b=0.3, a=0.8), ColorRGBA(r=0.6, g=0.6, b=0.6, a=0.6)
TEXT, GRASP = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0), ColorRGBA(r=1.0, g=0.6, b=0.0, a=1.0)
THICKNESS_M, TEXT_M = 0.005, 0.02  # the camera gives no heights


def as_json(reply: Reply, header: Header | None = None) -> str:
    if header:
        stamp = {"sec": header.stamp.sec, "nanosec": header.stamp.nanosec}
        reply = {"header": {"stamp": stamp, "frame_id": header.frame_id}, **reply}
    return json.dumps(reply, ensure_ascii=False)


def pose(place: Reply, z_m: float = 0.0) -> Pose:
    """Of `on_table` or of its grasp."""
    half = math.radians(place["angle_deg"]) / 2
    position = Point(x=place["x_mm"] / 1000, y=place["y_mm"] / 1000, z=z_m)
    return Pose(position=position, orientation=Quaternion(z=math.sin(half), w=math.cos(half)))


def markers(scene: Reply, header: Header, lifetime_s: int) -> MarkerArray:
    """Each thing's rectangle, name and grasp, in place of all earlier markers."""
    drawn = [Marker(header=header, action=Marker.DELETEALL)]

    def draw(space: str, thing: int, kind: int, where: Pose, size: tuple[float, ...], **rest: Any) -> None:
        scale, lifetime = Vector3(x=size[0], y=size[1], z=size[2]), Duration(sec=lifetime_s)
        drawn.append(
            Marker(
                header=header, ns=space, id=thing % 2**31, type=kind, pose=where, scale=scale, lifetime=lifetime, **rest
            )
        )

    for each in scene["things"]:
        thing, word, place = each["thing"], each["sighting"]["answer"], each["sighting"]["on_table"]
        if place is None:
            continue
        size = place["length_mm"] / 1000, place["width_mm"] / 1000, THICKNESS_M
        draw("things", thing, Marker.CUBE, pose(place, THICKNESS_M / 2), size, color=NAMED if word else UNKNOWN)
        if word:
            above = pose(place, 2 * TEXT_M)
            draw("names", thing, Marker.TEXT_VIEW_FACING, above, (0.0, 0.0, TEXT_M), color=TEXT, text=_name(word))
        if grasp := place["grasp"]:
            size = grasp["width_mm"] / 1000, THICKNESS_M, THICKNESS_M
            draw("grasps", thing, Marker.CUBE, pose(grasp, 1.5 * THICKNESS_M), size, color=GRASP)
    return MarkerArray(markers=drawn)


def detections(scene: Reply, header: Header, vision_msgs: Any) -> Any:
    """A Detection2DArray, as `vision_msgs.msg` has had it since Humble. A thing with no name has no results."""
    array = vision_msgs.Detection2DArray(header=header)
    for each in scene["things"]:
        sighting, detection = each["sighting"], vision_msgs.Detection2D(header=header, id=str(each["thing"]))
        x, y, width, height = map(float, sighting["box"])
        detection.bbox.center.position.x, detection.bbox.center.position.y = x + width / 2, y + height / 2
        detection.bbox.size_x, detection.bbox.size_y = width, height
        if word := sighting["answer"]:
            hypothesis = vision_msgs.ObjectHypothesis(class_id=_name(word), score=float(sighting["confidence"]))
            detection.results.append(vision_msgs.ObjectHypothesisWithPose(hypothesis=hypothesis))
        array.detections.append(detection)
    return array


def _name(word: Reply) -> str:
    return word["name"] or f"word {word['id']}"
