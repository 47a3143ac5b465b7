import itertools

import cv2
import pytest

from showtell.daemon.perception.things import Things
from showtell.daemon.perception.tracker import TrackedSighting
from showtell.daemon.perception.views import View
from showtell.hal.mock import World
from showtell.learner.vision.segmenter import Segmenter


class Film:
    """Four looks a second at the mock table, on a clock of its own. Nothing has a name."""

    def __init__(self, seed=0):
        self.world, self.things, self.now = World(seed), Things(), 0
        self.moves, self.gone, self._ids = {}, [], itertools.count(1)

    def look(self, times=1, cover=None, listed=True):
        """Gives the id of the thing that was reported on each of the table's own."""
        for _ in range(times):
            picture, self.now = self.world.render(), self.now + 0.25
            if cover:  # by something that is not listed, as a hand is not
                cv2.rectangle(picture, cover, picture[:9, :9].mean(axis=(0, 1)).tolist(), -1)
            named = [
                (TrackedSighting(next(self._ids), each, True), None) for each in Segmenter().objects(picture) if listed
            ]
            update = self.things.update(named, View(picture, (640, 480), True, self.now))
            self.moves |= {thing.id: thing.moves for thing in update.visible if thing.reported}
            self.gone += [thing.id for thing in update.gone if thing.reported]
        return {self.world.thing_at(each.last.seen.sighting.centre).id: each.id for each in update.visible}


@pytest.mark.parametrize("name", ["cup", "pencil", "scissor"])
def test_a_thing_keeps_its_id_while_it_is_slid_and_turned_past_its_twin(name):
    film = Film()
    slid, twin = film.world.place(name, (90, 150), 0), film.world.place(name, (320, 340), 0)
    ids = film.look(2)
    for step in range(1, 7):
        film.world.move(slid.id, (90 + 75 * step, 150), 25 * step)
        assert film.look() == ids
    assert film.look(2) == ids and not film.gone
    assert film.moves[ids[twin.id]] == 0 and 1 <= film.moves[ids[slid.id]] <= 3


@pytest.mark.parametrize("cover", [(200, 100, 250, 250), (320, 100, 200, 250), (310, 100, 20, 250)])
def test_being_hidden_for_a_moment_wholly_or_partly_is_no_event(cover):
    film = Film()
    film.world.place("banana", (320, 240), 0)
    ids = film.look(2)
    film.look(8, cover)
    assert film.look(2) == ids and list(film.moves.values()) == [0] and not film.gone


def test_another_thing_in_the_same_place_is_another_thing():
    film = Film()
    cup = film.world.place("cup", (320, 240))
    first = film.look(2)[cup.id]
    film.world.clear()
    star = film.world.place("star", (320, 240))
    assert film.look(13)[star.id] != first and film.gone == [first]


def test_a_thing_that_the_frame_still_shows_has_not_gone_though_a_look_misses_it():
    film = Film()
    film.world.place("cup")
    ids = film.look(2)
    film.look(16, listed=False)
    assert film.look() == ids and not film.gone


def test_a_slow_creep_is_a_move_in_the_end():
    film = Film()
    cup = film.world.place("cup", (300, 240))
    film.look(2)
    for step in range(1, 10):
        film.world.move(cup.id, (300 + step, 240))
        film.look()
    assert list(film.moves.values()) == [1]
