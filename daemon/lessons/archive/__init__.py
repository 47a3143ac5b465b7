"""Carrying lessons between robots as a zip of ordinary files."""
