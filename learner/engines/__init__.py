"""Engines: what learns how the things of each word look."""
