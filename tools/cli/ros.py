"""Be a ROS 2 node: feed frames from an image topic, publish what is seen, and offer teach, ask, find and stop.

Source your ROS first. To feed it, the daemon's config must say `camera.driver: feed`.

  showtell ros --ros-args -r image:=/camera/image_raw
  showtell ros --ros-args -r image:=/camera/image_raw -p image_transport:=compressed
"""

import argparse
import sys

from ...learner.errors import Refused
from ..client import Client

PATIENCE_S = 60  # for any one reply


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ros-args", nargs=argparse.REMAINDER, default=[], help="all that follows is ROS's: remappings and parameters"
    )


def run(args: argparse.Namespace) -> int:
    robot = Client(args.socket, PATIENCE_S)
    robot.open("GET", "/v1/status").close()  # it outlasts a daemon that restarts, but there must be one
    try:
        from ..ros import node
    except ImportError as error:
        python = "{}.{}".format(*sys.version_info)
        cure = (
            f"run `source /opt/ros/DISTRO/setup.bash` for a ROS 2 that is built for Python {python} (see docs/ros.md)"
        )
        raise Refused("no_ros", f"ROS cannot be loaded ({str(error).splitlines()[0]}); {cure}") from None
    node.run(robot, args.ros_args)
    return 0
