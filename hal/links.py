"""From the config's sections to links. A real driver is imported only when it is chosen."""

from .audio import Microphone, Speaker
from .camera import Camera, CameraLink
from .device import Link
from .mock import World
from .mock.devices import MockCamera, MockMicrophone, MockSpeaker
from .settings import CameraSettings, MicrophoneSettings, SpeakerSettings


def camera_link(settings: CameraSettings, world: World) -> CameraLink:
    camera: Camera | None = None
    if settings.driver == "v4l2":
        from .camera.v4l2 import V4l2Camera

        camera = V4l2Camera(settings)
    elif settings.driver == "firewire":
        from .camera.firewire import FirewireCamera

        camera = FirewireCamera(settings)
    elif settings.driver == "mock":
        camera = MockCamera(world)
    return CameraLink(settings.driver, camera)


def microphone_link(settings: MicrophoneSettings, world: World) -> Link[Microphone]:
    microphone: Microphone | None = None
    if settings.driver == "pyaudio":
        from .audio.microphone import PyAudioMicrophone

        microphone = PyAudioMicrophone(settings)
    elif settings.driver == "mock":
        microphone = MockMicrophone(world)
    return Link("microphone", settings.driver, microphone)


def speaker_link(settings: SpeakerSettings, world: World) -> Link[Speaker]:
    speaker: Speaker | None = None
    if settings.driver == "pyaudio":
        from .audio.speaker import PyAudioSpeaker

        speaker = PyAudioSpeaker(settings)
    elif settings.driver == "mock":
        speaker = MockSpeaker(world, settings.volume)
    return Link("speaker", settings.driver, speaker)
