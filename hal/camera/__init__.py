"""Cameras: the interface, and drivers for USB, FireWire and frames that are fed."""

from .base import Camera, CameraFrame, CameraLink, Pixels

__all__ = ["Camera", "CameraFrame", "CameraLink", "Pixels"]
