import ast
import threading
import time
from contextlib import contextmanager, suppress

import jsonschema_rs

from showtell.daemon.api.event_schemas import Event
from showtell.hal.mock import World
from showtell.tools.client import NoDaemon
from support import ROOT
from support.daemons import spoken
from support.feeds import fed_daemon, feeding, running
from support.waiting import wait_until


@contextmanager
def watching(robot, **how):
    """Gives a function that waits for the next event of some kinds. Every event must fit the OpenAPI document."""
    document, events, stream = robot.get("/v1/openapi.json"), [], robot.watch(**how)
    schema = document["paths"]["/v1/events"]["get"]["responses"]["200"]["content"]["application/x-ndjson"]["schema"]
    validator = jsonschema_rs.validator_for({**schema, "components": document["components"]})

    def read():
        with suppress(NoDaemon):
            for event in stream:
                events.append(event)

    def next_of(*kinds):
        taken.append(wait_until(lambda: next((e for e in events if e["event"] in kinds and e not in taken), None)))
        return taken[-1]

    taken = []
    threading.Thread(target=read, daemon=True).start()
    yield next_of
    for event in list(events):
        validator.validate(event)
        assert set(event) <= set(type(Event.model_validate(event).root).model_fields)
    assert not validator.is_valid({"event": "gone", "time": 0})


def test_every_kind_of_event_in_the_source_has_a_schema():
    calls = [
        node
        for path in (ROOT / "daemon").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("events.publish", "._told"))
    ]
    kinds = {node.value for call in calls for node in ast.walk(call.args[0]) if isinstance(node, ast.Constant)}
    assert "picked" in kinds and kinds <= set(Event.model_json_schema()["discriminator"]["mapping"])


def test_events_fit_their_schemas(plain):
    robot = plain.client
    with watching(robot, levels=True) as next_of:
        robot.mock("place", thing="cup")
        robot.mock("say", text="cup")
        robot.teach()
        robot.ask()
        robot.correct("mug")
        robot.find(audio=spoken("cup"))
        robot.stop()
        robot.hands_free(False)
        robot.mock("unplug", device="camera")
        for kind in (
            "listening",
            "level",
            "taught",
            "changed",
            "asked",
            "corrected",
            "heard",
            "found",
            "arm",
            "device",
        ):
            next_of(kind)


def test_a_thing_appears_is_named_moves_and_goes_under_one_id():
    world, scene = World(0), ("appeared", "moved", "named", "gone")
    cup = world.place("cup", (150, 240))
    with (
        fed_daemon() as daemon,
        feeding(robot := daemon.client, world.render()) as show,
        watching(robot, scene=True) as next_of,
        running(daemon, "watch", "--scene") as printed,
    ):
        appeared = next_of(*scene)
        assert (appeared["event"], appeared["sighting"]["answer"]) == ("appeared", None)
        wait_until(lambda: f"Thing {appeared['thing']} (unknown) appeared at" in printed())
        robot.teach("cup", object=appeared["sighting"]["id"])
        named = next_of(*scene)
        world.move(cup.id, (450, 200), angle=70)
        began = time.time()
        show(world.render())
        moved = next_of(*scene)
        assert world.thing_at(moved["sighting"]["centre"]) and began - 1 < moved["sighting"]["time"] <= moved["time"]
        assert [each["thing"] for each in robot.scene()["things"]] == [appeared["thing"]]
        world.clear()
        show(world.render())
        told = [(e["event"], e["thing"], e["sighting"]["answer"]["name"]) for e in (named, moved, next_of(*scene))]
        assert told == [(kind, appeared["thing"], "cup") for kind in ("named", "moved", "gone")]


def test_nothing_is_named_while_nobody_watches_the_scene(tmp_path):
    log = tmp_path / "ranked"
    world = World(0)
    world.place("cup")
    with fed_daemon(engine="support.cheap:Counting", engine_options={"log": str(log)}) as daemon:
        robot = daemon.client
        with feeding(robot, world.render()) as show, watching(robot):
            log.write_text("")
            with robot.open("GET", "/v1/events?scene=true"):
                wait_until(log.read_text)
            time.sleep(2)
            log.write_text("")
            world.place("star")
            show(world.render())
            time.sleep(1.5)
            assert not log.read_text()
