"""What every microphone and speaker does: the mocks, and the real PortAudio on a private PulseAudio."""

import time
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
import soxr

from showtell.hal.device import DeviceError
from showtell.hal.links import microphone_link, speaker_link
from showtell.hal.mock import World
from showtell.hal.settings import MicrophoneSettings, SpeakerSettings
from support.links import becomes, broken_promises, likeness, running
from support.waiting import wait_until

WORD, RATE = World.voice("cup")


@pytest.fixture(params=["mock", "pyaudio"])
def rig(request):
    world, driver = World(), request.param
    if driver == "mock":
        rig = SimpleNamespace(
            say=world.say,
            recorders=lambda: int(world.room.listening),
            overhearing=lambda rate: nullcontext(lambda: world.spoken[-1].samples),
            unplug=lambda: [world.unplug(kind) for kind in ("microphone", "speaker")],
            plug=lambda: [world.plug(kind) for kind in ("microphone", "speaker")],
        )
    else:
        rig = request.getfixturevalue("pulse")
        rig.unplug, rig.plug = rig.stop, rig.start
    rig.microphone = lambda: microphone_link(MicrophoneSettings(driver=driver, device="mic"), world)
    rig.speaker = lambda device="spk", volume=1: speaker_link(
        SpeakerSettings(driver=driver, device=device, volume=volume), world
    )
    return rig


def hear(stream, enough):
    heard, deadline = np.empty(0, np.float32), time.monotonic() + 20
    while not enough(sound := soxr.resample(heard, stream.rate, RATE)):
        assert time.monotonic() < deadline
        chunk = stream.read(1)
        assert (chunk.dtype, chunk.ndim) == (np.float32, 1)
        heard = np.concatenate([heard, chunk])
    return sound


def hears_the_word(rig, link):
    with link.use() as microphone, microphone.listen() as stream:
        rig.say(WORD, RATE)
        return hear(stream, lambda sound: likeness(WORD, sound) > 0.9)


def test_microphone_hears_the_room_at_its_true_level_and_is_open_only_while_it_listens(rig):
    with running(rig.microphone()) as link:
        assert not rig.recorders()
        assert np.abs(hears_the_word(rig, link)).max() == pytest.approx(np.abs(WORD).max(), rel=0.1)
        wait_until(lambda: not rig.recorders())
        with pytest.raises(KeyError), link.use() as microphone, microphone.listen():
            assert rig.recorders() == 1
            raise KeyError
        wait_until(lambda: not rig.recorders())
        assert link.state.state == "ready"


def test_speaker_plays_the_whole_sound_at_its_volume(rig):
    with running(rig.speaker(volume=0.5)) as link, rig.overhearing(RATE) as played, link.use() as speaker:
        speaker.play(WORD, RATE)
        wait_until(lambda: likeness(WORD, played()) > 0.9)
        assert np.abs(played()).max() == pytest.approx(np.abs(WORD).max() / 2, rel=0.1)


def test_nothing_of_a_sound_is_left_to_hear_once_play_returns(rig):
    tone = np.sin(np.arange(RATE // 2, dtype=np.float32) / 4) / 2
    with running(rig.speaker("loud")) as mouth, running(rig.microphone()) as ear, ear.use() as microphone:
        with microphone.listen() as stream:
            mouth.require().play(WORD, RATE)
            hear(stream, lambda sound: likeness(WORD, sound) > 0.9)
        mouth.require().play(tone, RATE)
        with microphone.listen() as stream:
            assert np.abs(hear(stream, lambda sound: len(sound) > RATE / 4)).max() < 0.01


def test_devices_unplugged_while_idle_are_reported_and_reconnect(rig):
    with running(rig.microphone()) as ear, running(rig.speaker()) as mouth:
        rig.unplug()
        for link in ear, mouth:
            assert becomes(link, "missing").cure
            with pytest.raises(DeviceError, match=f"^{link.kind}: "):
                link.require()
        rig.plug()
        becomes(ear, "ready"), becomes(mouth, "ready")
        hears_the_word(rig, ear)
        mouth.require().play(WORD[:100], RATE)


def test_microphone_unplugged_while_it_listens_is_an_error_and_not_silence(rig):
    with running(rig.microphone()) as link:
        with (
            pytest.raises(DeviceError, match=r"^microphone: "),
            link.use() as microphone,
            microphone.listen() as stream,
        ):
            rig.unplug()
            hear(stream, lambda sound: False)
        assert link.state.state == "missing"


def test_they_pass_the_checks_that_users_run(rig):
    assert broken_promises(rig.microphone().device, MicrophoneSettings(), rig.unplug, rig.plug) == []
    assert broken_promises(rig.speaker().device, SpeakerSettings(), rig.unplug, rig.plug) == []
