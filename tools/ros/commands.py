"""Teach, ask, find and stop. No standard service takes a string, so a typed name comes by topic."""

from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.node import Node
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from ..client import Client, ShowtellError
from . import messages
from .camera import TopicCamera
from .messages import DEPTH, Reply


class Commands:
    def __init__(self, node: Node, robot: Client, camera: TopicCamera, table_frame: str) -> None:
        self._log, self._robot, self._camera, self._table_frame = node.get_logger(), robot, camera, table_frame
        self._replies = node.create_publisher(String, "~/replies", DEPTH)
        self._grasp = node.create_publisher(PoseStamped, "~/grasp", DEPTH)
        self._calls: dict[str, Callable[..., Reply]] = {
            "teach": robot.teach,
            "ask": robot.ask,
            "find": self._find,
            "stop": robot.stop,
        }
        by_turns, at_once = MutuallyExclusiveCallbackGroup(), MutuallyExclusiveCallbackGroup()
        for command in self._calls:
            group = at_once if command == "stop" else by_turns
            node.create_service(Trigger, f"~/{command}", partial(self._serve, command), callback_group=group)
        for command in ("teach", "find"):
            node.create_subscription(
                String, f"~/{command}", partial(self._named, command), DEPTH, callback_group=by_turns
            )

    def _serve(self, command: str, request: Any, response: Any) -> Any:
        response.success, response.message = self._run(command)
        return response

    def _named(self, command: str, name: Any) -> None:
        self._run(command, name.data)

    def _run(self, command: str, *name: str) -> tuple[bool, str]:
        try:
            reply = self._calls[command](*name)
        except ShowtellError as error:
            self._log.warning(f"{command}: {error.message}")
            reply = {"error": error.reply["error"]}
        sighting = reply.get("sighting") or next(iter(reply.get("matches", ())), None)
        header = sighting and self._camera.header(sighting["time"])
        text = messages.as_json({"command": command, "name": name[0] if name else None, **reply}, header)
        self._replies.publish(String(data=text))
        return "error" not in reply, text

    def _find(self, name: str | None = None) -> Reply:
        found = self._robot.find(name)
        if found["matches"] and (grasp := ((best := found["matches"][0])["on_table"] or {}).get("grasp")):
            header = Header(stamp=self._camera.header(best["time"]).stamp, frame_id=self._table_frame)
            self._grasp.publish(PoseStamped(header=header, pose=messages.pose(grasp)))
        return found
