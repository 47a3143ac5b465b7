"""Feeding the daemon from a camera that it cannot open itself."""
