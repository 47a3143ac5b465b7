import itertools
from concurrent.futures import ThreadPoolExecutor, wait

from showtell.daemon.perception.turning import MOST_VIEWS, Turning, unlike_views
from showtell.daemon.perception.views import View
from showtell.hal.mock import World
from showtell.learner.vision.segmenter import Segmenter
from support.daemons import lexicon, refused, showtell, swatch
from support.feeds import fed_daemon, feeding


def test_the_views_of_a_turned_thing_are_one_step_to_undo_and_outlast_a_restart():
    world = World(0)
    banana = world.place("banana", (320, 240), 0)
    with fed_daemon() as daemon:
        robot = daemon.client
        with feeding(robot, world.render()) as show, ThreadPoolExecutor() as pool:
            assert "no other side" in showtell(daemon, "teach", "still", "--seconds", 1).stdout
            before, teaching = lexicon(robot), pool.submit(robot.teach, "banana", seconds=4)
            for angle in itertools.count(0, 17):
                world.move(banana.id, (320, 240), angle)
                show(world.render())
                if wait([teaching], 0.2).done:
                    break
        views, after = teaching.result()["views"], lexicon(robot)
        assert 3 <= len(views) <= MOST_VIEWS and after[teaching.result()["word"]["id"]][2] == views
        daemon.kill()
        daemon.start()
        assert lexicon(robot) == after and robot.undo() and lexicon(robot) == before
        assert robot.redo() and lexicon(robot) == after


def test_neither_a_neighbour_nor_what_takes_its_place_is_learned():
    world, segmenter = World(0), Segmenter()
    cup = world.place("cup", (300, 240), 0)
    world.place("cup", (430, 240), 90)
    first = View(world.render(), (640, 480), True, 0)
    turning = Turning(min(segmenter.objects(first.picture), key=lambda each: each.centre), first)
    world.move(cup.id, (290, 240), 180)
    turning.add(segmenter, View(world.render(), (640, 480), True, 0), None)
    world.remove(cup.id)
    turning.add(segmenter, View(world.render(), (640, 480), True, 0), None)
    world.place("star", (290, 240))
    turning.add(segmenter, View(world.render(), (640, 480), True, 0), None)
    assert [each.centre[0] < 360 for each in turning.sightings] == [True, True]
    assert unlike_views(turning.sightings * 3) == turning.sightings


def test_what_cannot_be_turned_is_refused_and_nothing_is_learned(plain):
    robot = plain.client
    robot.mock("place", thing="cup")
    for how in ({"image": swatch(1)}, {"listen": True}, {"no": True}, {"name": None}, {"seconds": 61}):
        with refused("bad_request"):
            robot.teach(**{"name": "cup", "seconds": 1, **how})
    seen = robot.look()["objects"][0]["id"]
    robot.mock("clear")
    with refused("expired", "not where it was"):
        robot.teach("cup", object=seen, seconds=1)
    assert not lexicon(robot)
