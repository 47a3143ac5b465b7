import os
import threading

import pytest

from showtell.learner.percepts import RATE
from showtell.tools.launch import PrivateDaemon
from support.daemons import refused
from support.links import likeness
from support.pulse import Pulse
from support.voices import said
from support.waiting import wait_until


@pytest.mark.long
def test_a_word_said_in_the_room_is_learned_and_played_back_but_the_robots_own_voice_is_not(monkeypatch):
    devices = {"camera": {"driver": "mock"}, "microphone": {"device": "mic"}, "speaker": {"device": "spk"}}
    word = said("banana")
    with Pulse.running(monkeypatch) as pulse, PrivateDaemon(mock=False, threads=1, **devices) as daemon:
        robot = daemon.client

        def all_ready():
            return all(robot.status()["devices"][kind]["state"] == "ready" for kind in devices)

        def speak():
            wait_until(lambda: robot.status()["listening"])
            pulse.say(word, RATE)

        wait_until(all_ready)
        robot.mock("place", thing="banana")
        threading.Thread(target=speak).start()
        taught = robot.teach()
        with pulse.overhearing(RATE) as overheard:
            assert robot.ask()["answer"]["id"] == taught["word"]["id"]
            wait_until(lambda: likeness(word, overheard()) > 0.7)

        daemon.configure(speaker={"device": "loud"}, listen_seconds=1.5)  # which the microphone hears
        os.kill(daemon.process.pid, 1)
        wait_until(lambda: "config reloaded" in daemon.log() and all_ready())
        robot.ask()
        with refused("silence"):
            robot.teach()
        assert robot.status()["lessons"] == 1
