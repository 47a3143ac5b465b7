"""Imported once by the process that test daemons are forked from, so that none of them loads the encoders again.

A session of one thread has no pool, so it outlives a fork. A daemon with other models or more threads loads its own.
"""

import gc
from contextlib import suppress

import pydantic.v1  # noqa: F401  FastAPI would import it in every daemon

from showtell.daemon import app, service  # noqa: F401
from showtell.learner.encoders.catalogue import ENCODERS
from showtell.learner.encoders.models import Models
from showtell.learner.errors import Refused

loaded = Models()
with suppress(Refused):  # each daemon will say what is wrong
    for encoder in ENCODERS:
        loaded.session(encoder)


class PreloadedModels(Models):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        if (self.folder, self.threads) == (loaded.folder, loaded.threads):
            self._sessions = dict(loaded._sessions)


app.Models = PreloadedModels
gc.freeze()  # or each daemon's first collection would copy every page
