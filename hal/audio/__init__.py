"""Microphones and speakers: the interfaces, the PyAudio drivers, and synthetic speech."""

from .base import Microphone, Samples, Speaker, Stream

__all__ = ["Microphone", "Samples", "Speaker", "Stream"]
