import threading
from contextlib import closing

import numpy as np
import pytest

from showtell.hal.audio import cards, portaudio
from showtell.hal.audio.endpoint import choose
from showtell.hal.audio.microphone import PyAudioMicrophone
from showtell.hal.audio.portaudio import SoundDevice
from showtell.hal.audio.speaker import PyAudioSpeaker
from showtell.hal.device import DeviceError, Link
from showtell.hal.settings import MicrophoneSettings, SpeakerSettings
from support.links import becomes, running
from support.waiting import wait_until

NAMES = ["USB Audio Device: - (hw:1,0)", "USB Audio Pro: - (hw:2,0)", "sysdefault", "default"]
DEVICES = [SoundDevice(index, name, 48_000, 2, name == "default") for index, name in enumerate(NAMES)]


@pytest.mark.parametrize(("name", "index"), [(None, 3), ("default", 3), ("audio pro", 1), ("hw:1", 0)])
def test_device_is_chosen_by_a_part_of_its_name(name, index):
    assert choose(DEVICES, name, "speaker").index == index


def test_on_a_raspberry_pi_an_added_speaker_is_the_default_unless_one_was_chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(cards, "ALSA_CONFIGS", [tmp_path / "asound.conf"])
    monkeypatch.setenv("PULSE_SERVER", str(tmp_path / "none"))
    names = ["bcm2835 Headphones: - (hw:0,0)", "vc4-hdmi-0: MAI PCM i2s-hifi-0 (hw:1,0)", "default"]
    bare = [SoundDevice(index, name, 48_000, 2, name == "default") for index, name in enumerate(names)]
    usb = SoundDevice(3, "UACDemoV1.0: USB Audio (hw:2,0)", 48_000, 2, False)
    assert (choose(bare, None, "speaker").name, choose([*bare, usb], None, "speaker")) == ("default", usb)
    (tmp_path / "asound.conf").touch()
    assert choose([*bare, usb], None, "speaker").name == "default"


@pytest.mark.parametrize(("name", "message"), [("USB", "give more of the name"), ("Jabra", "one of 'USB Audio Device")])
def test_name_that_fits_several_or_none_is_never_guessed(name, message):
    with pytest.raises(DeviceError, match=message):
        choose(DEVICES, name, "microphone")


def test_chosen_channel_of_a_device_is_recorded_at_the_devices_own_rate(tmp_path, monkeypatch, capfd):
    channels = np.random.default_rng(0).integers(-30_000, 30_000, (200_000, 2)).astype(np.int16)
    channels.tofile(tmp_path / "in.raw")
    source = f'type file; slave.pcm {{ type null }}; file "/dev/null"; infile "{tmp_path}/in.raw"'
    (tmp_path / "alsa.conf").write_text(
        f"pcm.!default {{ type plug; slave {{ pcm {{ {source} }}; channels 2; format S16_LE }} }}"
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    with closing(PyAudioMicrophone(MicrophoneSettings(channel=1))) as microphone:
        microphone.open()
        with microphone.listen() as stream:
            assert stream.rate == 44_100
            assert np.array_equal(stream.read()[:800] * 32768, channels[:800, 1])
    assert capfd.readouterr().err == ""


def test_channel_that_the_device_lacks_is_refused(pulse):
    microphone = PyAudioMicrophone(MicrophoneSettings(device="mic", channel=63))
    with closing(microphone), pytest.raises(DeviceError, match=r"set microphone\.channel to at most"):
        microphone.open()


def test_missing_pyaudio_is_a_missing_device_with_its_cure(tmp_path, monkeypatch):
    (tmp_path / "pyaudio.py").write_text("import a_library_that_is_not_there")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with running(Link("speaker", "pyaudio", PyAudioSpeaker(SpeakerSettings())), "missing") as link:
        assert "`robot` extra" in link.state.cure


def test_portaudio_that_hangs_is_ended_and_the_devices_come_back(pulse):
    ear = Link("microphone", "pyaudio", PyAudioMicrophone(MicrophoneSettings(device="mic")))
    mouth = Link("speaker", "pyaudio", PyAudioSpeaker(SpeakerSettings(device="spk")))
    errors = []

    def speak():
        try:
            with mouth.use() as speaker:
                speaker.play(np.full(8000 * 60, 0.1, np.float32), 8000)
        except DeviceError as error:
            errors.append(str(error))

    with running(ear), running(mouth):
        speaking = threading.Thread(target=speak)
        with pulse.overhearing(8000) as played:
            speaking.start()
            wait_until(lambda: played().any())
        with ear.use() as microphone, microphone.listen() as stream, pulse.frozen():
            with pytest.raises(DeviceError, match="stopped sending sound"):
                wait_until(lambda: stream.read(0.1) is None)
            speaking.join()
        assert "speaker: it stopped answering" in errors[0]
        becomes(mouth, "ready")
        wait_until(lambda: ear.state.state == "ready" and ear.device._port.running)
        with ear.use() as microphone, microphone.listen() as stream:
            assert len(stream.read())


def test_missing_device_is_not_looked_for_at_every_try(pulse, monkeypatch):
    lists, real = [], portaudio.PortAudio.devices
    monkeypatch.setattr(portaudio.PortAudio, "devices", lambda self, kind: lists.append(kind) or real(self, kind))
    monkeypatch.setattr("showtell.hal.audio.endpoint.SOON_S", 600)
    with closing(PyAudioSpeaker(SpeakerSettings(device="Jabra"))) as speaker:
        for _ in range(3):
            with pytest.raises(DeviceError, match="none is called 'Jabra'"):
                speaker.open()
    assert len(lists) == 1
