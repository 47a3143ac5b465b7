"""The lessons on disk: SQLite, snapshots, recovery and purging."""
