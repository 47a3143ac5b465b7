"""What a child process does, to be killed in the middle of it."""

import itertools
import os
import signal

from showtell.daemon.lessons import migrations, schema


def upgrade_and_die(path, statement):
    """Just before the statement with this number."""
    database, count = schema.connect(path, "rw"), itertools.count()
    database.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the file
    database.set_trace_callback(lambda _: next(count) == statement and os.kill(os.getpid(), signal.SIGKILL))
    migrations.upgrade(database, path)
