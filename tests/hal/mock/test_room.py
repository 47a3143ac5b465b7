import numpy as np
import pytest

from showtell.hal.mock import DRAWINGS, World, room
from showtell.hal.mock.devices import MockMicrophone
from showtell.hal.mock.voices import VOICES
from showtell.hal.settings import MicrophoneSettings


def test_every_drawing_has_every_voice_without_espeak(monkeypatch):
    monkeypatch.setenv("PATH", "")
    sounds = [World.voice(name, voice) for name in DRAWINGS for voice in range(len(VOICES))]
    assert all(0.2 < len(samples) / rate < 1.5 and np.abs(samples).max() > 0.3 for samples, rate in sounds)
    assert len({samples.tobytes() for samples, _ in sounds}) == len(sounds)
    with pytest.raises(ValueError, match="espeak-ng"):
        World.voice("teapot")


def test_other_words_come_from_espeak():
    assert World.voice("teapot", 3)[0].any()


def test_what_is_said_to_nobody_waits_and_each_listener_takes_one(monkeypatch):
    monkeypatch.setattr(room, "PAUSE_S", 0)
    monkeypatch.setattr(room, "GAP_S", 600)
    world = World()
    for level in 0.2, 0.4:
        world.say(np.full(800, level, np.float32), room.RATE)
    for level in 0.2, 0.4, 0:
        with MockMicrophone(MicrophoneSettings(), world).listen() as stream:
            heard = np.concatenate([stream.read() for _ in range(6)])
        assert heard.max() == pytest.approx(level, abs=0.01)
        assert heard.any()


def test_records_and_queues_are_bounded():
    world, blip = World(), np.ones(1, np.float32)
    for _ in range(room.MOST_SPOKEN + 5):
        world.room.play(blip, room.RATE)
    assert [each.number for each in world.spoken] == list(range(6, room.MOST_SPOKEN + 6))
    with pytest.raises(ValueError, match="already wait"):
        for _ in range(room.MOST_WAITING + 1):
            world.say(blip, room.RATE)
