"""Finding objects in a frame."""
