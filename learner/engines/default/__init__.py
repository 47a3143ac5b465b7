"""The default engine: a pretrained picture encoder, and words as the places of their lessons in its space."""

from .engine import DefaultEngine

__all__ = ["DefaultEngine"]
