"""Every pretrained encoder that the default engine and matcher need."""

from .dinov2 import DINOV2
from .siglip import SIGLIP
from .whisper import BASE, SMALL

ENCODERS = (DINOV2, SIGLIP, BASE, SMALL)
