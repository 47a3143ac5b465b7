"""Cameras: the interface, and drivers for USB, FireWire and frames that are fed."""

from .base import Camera, CameraLink, Frame, Pixels

__all__ = ["Camera", "CameraLink", "Frame", "Pixels"]
