"""An image topic as the daemon's camera, and the way back from a sighting's time to its frame's header."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.qos_overriding_options import QoSOverridingOptions
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ...hal.camera.feed import OLDEST_S
from ...learner import media
from ..client import Client
from ..feed.pusher import Pusher, Shot
from . import encodings
from .parameters import Parameters

NEWEST_ONLY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
REMEMBERED = 4096  # headers: over a minute's, which outlasts any request
REPLY_S = 0.5  # a sighting can come back before the reply to its frame has
REPEAT_S = 10.0  # between warnings of one kind


class TopicCamera:
    """It feeds while `pusher` is entered."""

    def __init__(self, node: Node, robot: Client, parameters: Parameters) -> None:
        self._node, self._parameters = node, parameters
        self._sent: deque[tuple[float, Header]] = deque(maxlen=REMEMBERED)
        self._was_sent, self._offered_at = threading.Condition(), 0.0
        # A calibration goes by the source's name, and holds for both transports.
        topic = node.resolve_topic_name("image")
        self.pusher = Pusher(robot, quote(topic)[:100], parameters.frame_rate, node.get_logger().info, self._remember)
        if parameters.image_transport == "raw":
            kind, receive = Image, self._raw
        else:
            kind, receive, topic = CompressedImage, self._compressed, f"{topic}/compressed"
        overriding = QoSOverridingOptions.with_default_policies()
        node.create_subscription(kind, topic, receive, NEWEST_ONLY, qos_overriding_options=overriding)
        self.topic = topic

    def header(self, unix_time: float) -> Header:
        """That of the frame to which the daemon gave this time."""
        with self._was_sent:
            patience_s = REPLY_S if self._offered_at > unix_time - OLDEST_S else 0
            if header := self._was_sent.wait_for(partial(self._find, unix_time), patience_s):
                return header
        now, age = self._node.get_clock().now(), round((time.time() - unix_time) * 1e9)
        taken = now - Duration(nanoseconds=min(age, now.nanoseconds))  # simulated time starts at zero
        return Header(stamp=taken.to_msg(), frame_id=self._parameters.camera_frame)

    def _find(self, unix_time: float) -> Header | None:
        return next((header for given, header in reversed(self._sent) if given == unix_time), None)

    def _remember(self, shot: Shot, unix_time: float) -> None:
        with self._was_sent:
            self._sent.append((unix_time, shot.label))
            self._was_sent.notify_all()

    def _raw(self, image: Any) -> None:
        if fault := encodings.fault(image):
            self._node.get_logger().error(f"{self.topic}: {fault}", throttle_duration_sec=REPEAT_S)
        else:
            self._offer(lambda: media.jpeg(encodings.pixels(image)), image.header)

    def _compressed(self, image: Any) -> None:
        self._offer(partial(bytes, image.data), image.header)

    def _offer(self, encode: Callable[[], bytes], header: Header) -> None:
        stamp = Time.from_msg(header.stamp).nanoseconds if header.stamp.sec >= 0 else 0
        age = (self._node.get_clock().now().nanoseconds - stamp) / 1e9
        if not (self._parameters.use_stamps and stamp and age >= 0):
            age = self._parameters.latency
        if age > OLDEST_S:
            cure = "synchronise the clocks; for a bag or a simulator, set use_sim_time:=true or use_stamps:=false"
            text = f"{self.topic}: frames stamped {age:.1f} s ago are too old to use; {cure}"
            self._node.get_logger().warning(text, throttle_duration_sec=REPEAT_S)
        else:
            self._offered_at = time.time()
            self.pusher.offer(Shot(encode, time.monotonic() - age, header))
