"""Every pretrained encoder that the default engine and matcher need."""

from .dinov2 import DINOV2
from .whisper import WHISPER

ENCODERS = (DINOV2, WHISPER)
