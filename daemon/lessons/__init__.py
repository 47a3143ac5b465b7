"""The lessons: the store, its migrations and snapshots, archives, edits and undo."""
