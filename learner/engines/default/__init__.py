"""The default engine: pretrained picture encoders, and words as prototypes of their lessons."""

from .engine import DefaultEngine

__all__ = ["DefaultEngine"]
