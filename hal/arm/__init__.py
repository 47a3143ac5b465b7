"""Arms: their geometry, limits and paths, and a driver for each kind."""
