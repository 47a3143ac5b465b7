"""Joining the parts into a node, and running it."""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor

from ...learner.errors import Refused
from ..client import Client
from .camera import TopicCamera
from .commands import Commands
from .parameters import Parameters
from .scene import ScenePublisher

THREADS = 4  # one for each callback group, so that frames and `stop` wait for nothing


def run(robot: Client, ros_arguments: list[str]) -> None:
    """Until SIGINT or SIGTERM."""
    try:
        rclpy.init(args=["showtell", "--ros-args", *ros_arguments])
    except RuntimeError as error:
        raise Refused("bad_parameter", f"ROS cannot start: {error}") from None
    try:
        node = rclpy.create_node("showtell")
        parameters = Parameters.declare(node)
        camera = TopicCamera(node, robot, parameters)
        ScenePublisher(node, robot, camera, parameters)
        Commands(node, robot, camera, parameters.table_frame)
        node.get_logger().info(f"ready; any frames on {camera.topic} go to the daemon on {robot.socket}")
        with camera.pusher, suppress(KeyboardInterrupt, ExternalShutdownException):
            rclpy.spin(node, MultiThreadedExecutor(THREADS))
    except RuntimeError:
        if rclpy.ok():  # else a signal ended ROS under a call that was on its way
            raise
    finally:
        rclpy.try_shutdown()
