"""The engine of Chauhan and Seabra Lopes's paper on single-class support vector data descriptions."""

from .engine import SvddEngine

__all__ = ["SvddEngine"]
