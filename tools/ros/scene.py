"""Publishing what is seen. The daemon is asked only while somebody subscribes."""

import math
import time
from importlib import import_module
from importlib.util import find_spec

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from std_msgs.msg import Header, String
from visualization_msgs.msg import MarkerArray

from ..client import Client, ShowtellError
from . import messages
from .camera import REPEAT_S, TopicCamera
from .messages import DEPTH
from .parameters import Parameters

LINGER_S = 3  # markers fade this long after the next look was due


class ScenePublisher:
    def __init__(self, node: Node, robot: Client, camera: TopicCamera, parameters: Parameters) -> None:
        self._log, self._robot, self._camera, self._parameters = node.get_logger(), robot, camera, parameters
        self._scene = node.create_publisher(String, "~/scene", DEPTH)
        self._markers = node.create_publisher(MarkerArray, "~/markers", DEPTH)
        self._detections = None
        if find_spec("vision_msgs"):
            self._vision_msgs = import_module("vision_msgs.msg")
            self._detections = node.create_publisher(self._vision_msgs.Detection2DArray, "~/detections", DEPTH)
        else:
            self._log.info("there is no ~/detections; for that, install ros-$ROS_DISTRO-vision-msgs")
        self._rest_until = 0.0
        node.create_timer(1 / parameters.scene_rate, self._look, MutuallyExclusiveCallbackGroup())

    def _look(self) -> None:
        publishers = filter(None, (self._scene, self._markers, self._detections))
        if (began := time.monotonic()) < self._rest_until or not any(p.get_subscription_count() for p in publishers):
            return
        try:
            scene = self._robot.scene()
        except ShowtellError as error:
            self._log.warning(error.message, throttle_duration_sec=REPEAT_S)
            return
        self._rest_until = 2 * time.monotonic() - began  # so that commands have half of the daemon's worker
        header = self._camera.header(scene["time"])
        self._scene.publish(String(data=messages.as_json(scene, header)))
        if self._detections:
            self._detections.publish(messages.detections(scene, header, self._vision_msgs))
        on_table = Header(stamp=header.stamp, frame_id=self._parameters.table_frame)
        self._markers.publish(messages.markers(scene, on_table, math.ceil(1 / self._parameters.scene_rate) + LINGER_S))
        places = [each["sighting"]["on_table"] for each in scene["things"]]
        if places and not any(places) and self._markers.get_subscription_count():
            self._log.warning("markers need places on the table; run `showtell calibrate --sheet`", once=True)
