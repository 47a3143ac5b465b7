"""Imported once by the process that test daemons are forked from, so that they do not repeat each other's work.

The models are loaded here: a session of one thread has no pool, so it outlives a fork. A daemon with other models or
more threads loads its own. What an encoder has made of an input is kept in a folder until the run ends, as most daemons
are taught the same few pictures. `make stress` takes timings, and keeps nothing.
"""

import gc
import hashlib
import os
import pickle
import threading
from contextlib import suppress
from pathlib import Path

import pydantic.v1  # noqa: F401  FastAPI would import it in every daemon

from showtell.daemon import app, service  # noqa: F401
from showtell.learner.encoders.catalogue import ENCODERS
from showtell.learner.encoders.models import Models
from showtell.learner.errors import Refused
from showtell.learner.learner import Learner
from showtell.learner.memory import Setup

from . import STRESS

MOST_BYTES = 2**20  # larger outputs are of whole camera frames, which never repeat


class Remembering:
    def __init__(self, name, session):
        self._name, self._session = name, session
        self.get_modelmeta = session.get_modelmeta

    def run(self, wanted, inputs):
        asked = self._name, wanted, [(name, array.shape, array.tobytes()) for name, array in inputs.items()]
        path = Path(os.environ["SHOWTELL_TEST_OUTPUTS"], hashlib.sha256(pickle.dumps(asked)).hexdigest())
        if path.exists():
            return pickle.loads(path.read_bytes())
        outputs = self._session.run(wanted, inputs)
        if sum(array.nbytes for array in outputs) < MOST_BYTES:
            (scratch := path.with_suffix(f".{threading.get_native_id()}")).write_bytes(pickle.dumps(outputs))
            scratch.rename(path)
        return outputs


class PreloadedModels(Models):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        if (self.folder, self.threads) == (loaded.folder, loaded.threads):
            self._sessions = dict(loaded._sessions)


loaded = Models()
with suppress(Refused):  # each daemon will say what is wrong
    for encoder in ENCODERS:
        session = loaded.session(encoder)
        loaded._sessions[encoder.name] = session if STRESS else Remembering(encoder.name, session)
    Learner(Setup(loaded)).warm_up()
app.Models = PreloadedModels
gc.freeze()  # or each daemon's first collection would copy every page
