"""`showtell ros` against the real rclpy and Fast DDS, on loopback."""

import json
import math
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import rclpy
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger
from visualization_msgs.msg import Marker, MarkerArray

from showtell.hal.arm.mock import spot
from showtell.hal.mock import World
from showtell.learner import media
from showtell.tools.ros import messages
from support.arms import calibrated
from support.daemons import lexicon, plain_daemon, showtell
from support.docs import examples
from support.feeds import BLUE, RED, camera_is, disc, fed_daemon, running, sees
from support.terminal import terminal
from support.waiting import wait_until


class Peer:
    """The rest of the robot."""

    def __init__(self, node):
        self.node, self.stamps = node, set()

    def listen(self, topic, kind=String):
        heard = []
        keep = (lambda message: heard.append(json.loads(message.data))) if kind is String else heard.append
        subscription = self.node.create_subscription(kind, topic, keep, 10)
        wait_until(subscription.get_publisher_count)
        return heard

    def tell(self, topic, text):
        publisher = self.node.create_publisher(String, topic, 10)
        wait_until(publisher.get_subscription_count)
        publisher.publish(String(data=text))

    def request(self, service):
        client = self.node.create_client(Trigger, service)
        assert client.wait_for_service(30)
        return client.call_async(Trigger.Request())

    def call(self, service):
        wait_until((future := self.request(service)).done)
        return future.result().success, json.loads(future.result().message)

    @contextmanager
    def camera(self, topic, picture):
        """Ten frames a second. Its `picture`, `lag_s` and `encoding` can be changed."""
        kind = CompressedImage if topic.endswith("/compressed") else Image
        publisher = self.node.create_publisher(kind, topic, qos_profile_sensor_data)
        camera = SimpleNamespace(picture=picture, lag_s=0.03, encoding="rgb8")

        def publish():
            stamp = divmod(time.time_ns() - round(camera.lag_s * 1e9), 10**9)
            self.stamps.add(stamp)
            header, (height, width, _) = (
                Header(stamp=Time(sec=stamp[0], nanosec=stamp[1]), frame_id="eye"),
                camera.picture.shape,
            )
            if kind is Image:
                shape = {"height": height, "width": width, "step": 3 * width, "encoding": camera.encoding}
                message, data = Image(header=header, **shape), camera.picture[..., ::-1].tobytes()
            else:
                message, data = (
                    CompressedImage(header=header, format="bgr8; jpeg compressed bgr8"),
                    media.jpeg(camera.picture),
                )
            message.data.frombytes(data)
            publisher.publish(message)

        timer = self.node.create_timer(0.1, publish)
        try:
            yield camera
        finally:
            timer.cancel()

    def is_a_frames(self, header):
        return header["frame_id"] == "eye" and (header["stamp"]["sec"], header["stamp"]["nanosec"]) in self.stamps


@pytest.fixture
def peer(monkeypatch, tmp_path):
    monkeypatch.delenv("ROS_STATIC_PEERS", raising=False)
    monkeypatch.delenv("ROS_DISCOVERY_SERVER", raising=False)
    monkeypatch.setenv("RMW_IMPLEMENTATION", "rmw_fastrtps_cpp")
    for name in ("FASTDDS", "FASTRTPS"):  # Jazzy's Fast DDS reads only the second
        monkeypatch.setenv(f"{name}_DEFAULT_PROFILES_FILE", str(Path(__file__).with_name("loopback.xml")))
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SYSTEM_DEFAULT")  # as the profile says
    monkeypatch.setenv("ROS_DOMAIN_ID", "87")
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path))
    rclpy.init(args=[], context=(context := rclpy.Context()))
    executor, done = SingleThreadedExecutor(context=context), threading.Event()
    executor.add_node(node := rclpy.create_node("peer", context=context))

    def spin():
        while not done.is_set():
            executor.spin_once(0.05)

    (thread := threading.Thread(target=spin)).start()
    yield Peer(node)
    done.set()
    thread.join()
    node.destroy_node()
    context.shutdown()


def small(colour):
    return disc(colour, (160, 120), (320, 240))


@pytest.mark.parametrize("transport", ["raw", "compressed"])
def test_a_topic_is_the_camera_and_answers_carry_its_frames_own_header(peer, transport):
    arguments = "ros", "--ros-args", "-r", "image:=/eye/image_raw", "-p", f"image_transport:={transport}"
    topic = "/eye/image_raw" + "/compressed" * (transport == "compressed")
    with fed_daemon() as daemon, running(daemon, *arguments), peer.camera(topic, small(RED)) as camera:
        sees(daemon.client, RED, (160, 120))
        replies = peer.listen("/showtell/replies")
        peer.tell("/showtell/teach", "chávena")
        assert wait_until(lambda: replies)[0]["word"]["name"] == "chávena" and peer.is_a_frames(replies[0]["header"])
        done, asked = peer.call("/showtell/ask")
        assert done and asked["answer"]["name"] == "chávena" and peer.is_a_frames(asked["header"])

        scenes = peer.listen("/showtell/scene")
        (before,) = wait_until(lambda: scenes)[0]["things"]
        camera.picture, changed_at = disc(RED, (220, 120), (320, 240)), time.time() - camera.lag_s
        moved = wait_until(lambda: next((s for s in scenes if s["things"][0]["sighting"]["centre"][0] > 200), None))
        stamp = moved["header"]["stamp"]["sec"] + moved["header"]["stamp"]["nanosec"] / 1e9
        assert moved["things"][0]["thing"] == before["thing"] and stamp > changed_at - 0.1
        assert all(peer.is_a_frames(scene["header"]) for scene in list(scenes))

        peer.tell("/showtell/find", "saucer")
        refusal = wait_until(lambda: next((each for each in replies if each["command"] == "find"), None))
        assert (refusal["name"], refusal["error"]["code"]) == ("saucer", "unknown_word")


def test_old_and_unreadable_frames_are_named_and_never_used_and_the_node_outlasts_the_daemon(peer):
    with fed_daemon() as daemon, running(daemon, "ros") as printed, peer.camera("/image", small(RED)) as camera:
        sees(daemon.client, RED, (160, 120))
        for change, said in (({"lag_s": 60}, "use_sim_time"), ({"lag_s": 0, "encoding": "16UC1"}, '"16UC1"')):
            vars(camera).update(change)
            wait_until(lambda said=said: said in printed())
            camera_is(daemon.client, "missing")
        done, reply = peer.call("/showtell/ask")
        assert not done and "feed" in reply["error"]["message"]
        daemon.stop()
        assert peer.call("/showtell/stop")[1]["error"]["code"] == "no_daemon"
        camera.picture, camera.encoding = small(BLUE), "rgb8"
        daemon.start()
        sees(daemon.client, BLUE, (160, 120))


def test_a_recorded_bag_is_fed_with_its_old_stamps_when_they_are_not_used(peer):
    arguments = "ros", "--ros-args", "-p", "use_stamps:=false"
    with fed_daemon() as daemon, running(daemon, *arguments), peer.camera("/image", small(RED)) as camera:
        camera.lag_s = 10**6
        sees(daemon.client, RED, (160, 120))
        header = peer.call("/showtell/ask")[1]["header"]
        assert peer.is_a_frames(header) and header["stamp"]["sec"] < time.time() - 10**5


def test_the_daemons_own_camera_gives_markers_and_a_grasp_in_metres(peer, plain):
    robot, there = plain.client, spot(220, 240) / 1000
    robot.mock("place", thing="pencil", at=(220, 240), angle=30, size=200)
    calibrated(robot).teach("pencil")
    with running(plain, "ros", "--ros-args", "-r", "__ns:=/left", "-p", "table_frame:=base_link"):
        drawn, grasps = (
            peer.listen("/left/showtell/markers", MarkerArray),
            peer.listen("/left/showtell/grasp", PoseStamped),
        )
        wipe, thing, name, jaws = wait_until(lambda: drawn)[0].markers
        assert (wipe.action, name.text, thing.header.frame_id) == (Marker.DELETEALL, "pencil", "base_link")
        where, turn = thing.pose.position, thing.pose.orientation
        assert (where.x, where.y, thing.scale.x) == pytest.approx((there.real, there.imag, 0.08), abs=0.004)
        assert 2 * math.atan2(turn.z, turn.w) == pytest.approx(math.radians(-60), abs=0.06)
        asked_at = time.time()
        peer.tell("/left/showtell/find", "pencil")
        grasp = wait_until(lambda: grasps)[0]
        assert asked_at - 0.1 < grasp.header.stamp.sec + grasp.header.stamp.nanosec / 1e9 < time.time()
        assert grasp.pose.position.x == pytest.approx(jaws.pose.position.x, abs=0.001)
        assert grasp.pose.orientation == jaws.pose.orientation


def test_stop_does_not_wait_for_a_lesson_that_is_listening(peer):
    with plain_daemon() as daemon, running(daemon, "ros"):
        robot = daemon.client
        robot.mock("place", thing="cup")
        peer.call("/showtell/ask")
        teaching = peer.request("/showtell/teach")
        wait_until(lambda: robot.status()["listening"])
        assert peer.call("/showtell/stop")[0] and robot.status()["arm"]["halted"] and not teaching.done()
        robot.mock("say", text="cup")
        wait_until(teaching.done)
        assert teaching.result().success and len(lexicon(robot)) == 1


def test_nothing_is_looked_at_while_nobody_subscribes(peer, tmp_path):
    log = tmp_path / "ranked"
    with plain_daemon(engine="support.cheap:Counting", engine_options={"log": str(log)}) as daemon:
        daemon.client.mock("place", thing="cup")
        with running(daemon, "ros") as printed:
            wait_until(lambda: "ready" in printed())
            time.sleep(1.5)
            assert not log.exists()
            peer.listen("/showtell/markers", MarkerArray)
            wait_until(lambda: log.exists() and "showtell calibrate" in printed())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [("-p frame_rate:=500.0", "from 1.0 to 60.0"), ("-p image_transport:=theora", "raw or compressed"), ("-r", "-r")],
)
def test_a_bad_argument_is_named(peer, plain, arguments, said):
    done = showtell(plain, "ros", "--ros-args", *arguments.split())
    assert done.returncode == 1 and said in done.stderr and "Traceback" not in done.stderr


def test_frames_for_a_daemon_with_a_camera_of_its_own_end_the_node_with_the_cure(peer, plain):
    with peer.camera("/image", small(RED)):
        done = showtell(plain, "ros")
    assert done.returncode == 1 and "camera.driver: feed" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_node_cleanly(peer, plain, number):
    command = [sys.executable, "-m", "showtell.tools.cli", "--socket", plain.socket, "ros"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as node:
        scenes = peer.listen("/showtell/scene")
        wait_until(lambda: scenes)
        node.send_signal(number)
        assert "Traceback" not in node.communicate(timeout=30)[1] and node.returncode == 0


def test_the_recipe(peer, tmp_path):
    (world := World(0)).place("cup")
    (node,), (teacher,) = (examples("recipes.md", language, "ROS 2") for language in ("sh", "python"))
    with terminal(tmp_path) as user, peer.camera("/camera/image_raw", world.render()):
        user.serve()
        user.start(node)
        user.await_camera()
        assert user.python(teacher) == "cup\n"


def test_simulated_time_gives_a_frames_age(peer):
    clock = peer.node.create_publisher(Clock, "/clock", 10)
    peer.node.create_timer(0.05, lambda: clock.publish(Clock(clock=Time(sec=int(time.time()) - 10**6))))
    arguments = "ros", "--ros-args", "-p", "use_sim_time:=true"
    with fed_daemon() as daemon, running(daemon, *arguments) as printed, peer.camera("/image", small(RED)) as camera:
        camera.lag_s = 10**6 + 60
        wait_until(lambda: "too old" in printed())
        camera.lag_s, camera.picture = 10**6, small(BLUE)
        sees(daemon.client, BLUE, (160, 120))


def test_detections_have_the_box_the_lasting_id_and_any_name():
    """On stand-ins, as vision_msgs has no wheel."""
    box = lambda: SimpleNamespace(center=SimpleNamespace(position=SimpleNamespace()))  # noqa: E731
    types = SimpleNamespace(
        Detection2DArray=lambda header: SimpleNamespace(detections=[]),
        Detection2D=lambda header, id: SimpleNamespace(id=id, bbox=box(), results=[]),
        ObjectHypothesis=lambda class_id, score: (class_id, score),
        ObjectHypothesisWithPose=lambda hypothesis: hypothesis,
    )
    sightings = [{"box": [10, 20, 30, 41], "answer": word, "confidence": 0.9} for word in ({"name": "cup"}, None)]
    scene = {"things": [{"thing": number, "sighting": each} for number, each in enumerate(sightings, 7)]}
    cup, unknown = messages.detections(scene, Header(), types).detections
    assert (cup.id, cup.results, unknown.id, unknown.results) == ("7", [("cup", 0.9)], "8", [])
    assert (vars(cup.bbox.center.position), cup.bbox.size_x, cup.bbox.size_y) == ({"x": 25, "y": 40.5}, 30, 41)
