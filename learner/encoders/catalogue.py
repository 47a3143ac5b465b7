"""Every pretrained encoder that the default engine and matcher need."""

from .dinov2 import DINOV2
from .siglip import SIGLIP
from .whisper import BASE, SMALL
from .whisper_decoder import MEMORY, STEP

ENCODERS = (DINOV2, SIGLIP, BASE, SMALL, MEMORY, STEP)
