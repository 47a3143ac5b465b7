"""Cameras: the interface, and drivers for USB and FireWire."""

from .base import Camera, CameraLink, Frame, Pixels

__all__ = ["Camera", "CameraLink", "Frame", "Pixels"]
