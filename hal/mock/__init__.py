"""A simulated table and room, and the mock devices that share them."""

from .drawings import DRAWINGS, PAPER_NAMES, VARIANTS
from .table import HEIGHT, WIDTH, Placed
from .world import KINDS, World

__all__ = ["DRAWINGS", "HEIGHT", "KINDS", "PAPER_NAMES", "VARIANTS", "WIDTH", "Placed", "World"]
