"""The default word matcher: Whisper's frames through a fitted head, compared by time warping."""

from .matcher import DefaultMatcher

__all__ = ["DefaultMatcher"]
