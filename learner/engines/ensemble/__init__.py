"""The engine of "Using spoken words to guide open-ended category formation" (Chauhan and Seabra Lopes, 2011)."""

from .engine import EnsembleEngine

__all__ = ["EnsembleEngine"]
