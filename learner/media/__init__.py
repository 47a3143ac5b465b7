"""Picture and sound files to arrays and back, within the stated limits."""

from .pictures import WORKING_SIDE, jpeg, png, read_picture, shrink
from .sounds import flac, read_sound, resample

__all__ = ["WORKING_SIDE", "flac", "jpeg", "png", "read_picture", "read_sound", "resample", "shrink"]
