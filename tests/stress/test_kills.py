import random
import threading
import time
from collections import Counter

from showtell.tools.client import NoDaemon
from support import scale
from support.daemons import plain_daemon, spoken, swatch
from support.model import NAMES, Model, make_archive, observed


class Teacher:
    """Sends random commands, and knows what the vocabulary must be with the one in flight, and without it."""

    def __init__(self, robot, archive):
        self.robot, self.archive, self.random = robot, archive, random.Random(0)
        self.model = self.pending = Model()
        self.saved, self.last_lesson, self.doing = None, 0, None

    def step(self):
        robot, model, (name, other) = self.robot, self.model, self.random.sample(NAMES, 2)
        self.doing = self.random.choice(
            ["teach", "teach", "correct", "merge", "forget", "import", "snapshot", "restore"]
        )
        if self.doing == "teach":
            audio = spoken("cup") if self.random.random() < 0.2 else None
            self.learn(name, lambda: robot.teach(name, image=swatch(self.random.randrange(64)), audio=audio))
        elif self.doing == "correct":
            robot.ask(image=swatch(3))
            self.learn(name, lambda: robot.correct(name))
        elif self.doing == "merge" and model.word(name) and model.word(other) not in (None, model.word(name)):
            self.change(model.merge(name, other), lambda: robot.merge(name, other))
        elif self.doing == "forget" and model.word(name):
            self.change(model.forget(name), lambda: robot.forget(name))
        elif self.doing == "import":
            self.change(model.import_(), lambda: robot.import_(self.archive))
        elif self.doing == "snapshot":
            self.saved = robot.snapshot()["name"], model
        elif self.doing == "restore" and self.saved:
            self.change(self.saved[1], lambda: robot.restore(self.saved[0]))

    def learn(self, name, request):
        lesson = self.change(self.model.teach(name), request)["lesson"]
        assert lesson > self.last_lesson
        self.last_lesson = lesson

    def change(self, after, request):
        self.pending = after
        reply = request()
        self.model = after
        return reply


def test_a_kill_at_any_moment_loses_nothing_acknowledged_and_leaves_nothing_half_made(tmp_path):
    moments, killed_in = random.Random(1), Counter()
    with plain_daemon(snapshots={"keep": 12}) as daemon:
        teacher = Teacher(daemon.client, make_archive(tmp_path / "lessons.zip"))
        for _ in range(scale(10, 1000)):
            began = time.monotonic()
            for _ in range(3):  # they set the pace, so that on a busy machine too the kills land deep in every command
                teacher.step()
            (killer := threading.Timer(moments.uniform(0, time.monotonic() - began), daemon.process.kill)).start()
            try:
                while True:
                    teacher.step()
            except NoDaemon:
                killed_in[teacher.doing] += 1
            killer.join()
            daemon.kill()
            found = observed(daemon.start().client)
            assert found in (teacher.model.shape(), teacher.pending.shape()), teacher.doing
            assert daemon.client.status()["notices"] == []
            if teacher.doing == "restore" and teacher.saved and teacher.model is not teacher.pending:
                daemon.client.restore(teacher.saved[0])  # the two may look alike, and differ in which lessons they hold
                found = teacher.pending.shape()
            teacher.model = teacher.pending = teacher.pending if found == teacher.pending.shape() else teacher.model
        assert "Traceback" not in daemon.log()
    print(f"\nkills: {killed_in.total()}, during {dict(killed_in)}")
