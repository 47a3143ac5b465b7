"""The node's parameters. All are read once, at the start."""

from dataclasses import dataclass
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, ParameterDescriptor
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from ...learner.errors import Refused

TRANSPORTS = ("raw", "compressed")


@dataclass(frozen=True)
class Parameters:
    image_transport: str
    frame_rate: float
    scene_rate: float
    use_stamps: bool
    latency: float
    camera_frame: str
    table_frame: str

    @classmethod
    def declare(cls, node: Node) -> Parameters:
        def read(name: str, default: Any, meaning: str, *span: float) -> Any:
            ranges = [FloatingPointRange(from_value=span[0], to_value=span[1])] if span else []
            descriptor = ParameterDescriptor(description=meaning, read_only=True, floating_point_range=ranges)
            try:
                return node.declare_parameter(name, default, descriptor).value
            except ParameterException:
                within = " from {} to {}".format(*span) if span else ""
                raise Refused("bad_parameter", f"the parameter {name} takes a value like {default}{within}") from None

        declared = cls(
            read("image_transport", "raw", "raw or compressed"),
            read("frame_rate", 15.0, "The most frames fed to the daemon, in Hz", 1.0, 60.0),
            read("scene_rate", 2.0, "The most looks that are published, in Hz", 0.1, 30.0),
            read("use_stamps", True, "Whether a frame's stamp tells its age"),
            read("latency", 0.2, "The age of a frame whose stamp does not tell, in seconds", 0.0, 1.0),
            read("camera_frame", "camera_optical_frame", "The frame_id for a camera that is not fed by this node"),
            read("table_frame", "table", "The frame_id of the calibration's origin, on the table's surface"),
        )
        if declared.image_transport not in TRANSPORTS:
            raise Refused("bad_parameter", f"the parameter image_transport is {' or '.join(TRANSPORTS)}")
        return declared
