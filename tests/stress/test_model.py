import json
from contextlib import suppress
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from schemathesis.core.control import SkipTest
from schemathesis.generation import GenerationMode

from support import scale
from support.daemons import plain_daemon, refused, swatch
from support.model import NAMES, Model, make_archive, observed

names = st.sampled_from(NAMES)


def test_random_commands_agree_with_a_simple_model_across_restarts(tmp_path):
    archive = make_archive(tmp_path / "lessons.zip")

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.daemon = plain_daemon().start()
            self.robot, self.model, self.past, self.saved = self.daemon.client, Model(), [], None

        def become(self, model):
            self.past, self.model = [*self.past, self.model], model

        def teardown(self):
            log = self.daemon.log()
            self.daemon.kill()
            self.daemon.close()
            assert "Traceback" not in log

        @rule(name=names, colour=st.integers(0, 63))
        def teach(self, name, colour):
            self.robot.teach(f" {name.upper()} " if self.model.word(name) else name, image=swatch(colour))
            self.become(self.model.teach(name))

        @rule(name=names)
        def forget(self, name):
            if self.model.word(name):
                self.robot.forget(name)
                return self.become(self.model.forget(name))
            with refused("unknown_word"):
                return self.robot.forget(name)

        @rule(name=names, other=names)
        def merge_or_rename(self, name, other):
            if self.model.word(name) and not self.model.word(other):
                self.robot.rename(name, other)
                self.become(self.model.rename(name, other))
            elif self.model.word(name) not in (None, self.model.word(other)):
                self.robot.merge(name, other)
                self.become(self.model.merge(name, other))

        @rule()
        def import_(self):
            if self.robot.import_(archive)["lessons"]:
                self.become(self.model.import_())
            assert self.model.shape() == self.model.import_().shape()

        @precondition(lambda self: self.past)
        @rule()
        def undo(self):
            self.robot.undo()
            *self.past, self.model = self.past

        @rule(restore=st.booleans())
        def snapshot(self, restore):
            if restore and self.saved:
                self.robot.restore(self.saved[0])
                _, self.model, self.past = self.saved
            else:
                self.saved = self.robot.snapshot()["name"], self.model, self.past

        @rule(kill=st.booleans())
        def restart(self, kill):
            self.daemon.kill() if kill else self.daemon.stop()
            self.daemon.start()

        @invariant()
        def agree(self):
            assert observed(self.robot) == self.model.shape()

    run_state_machine_as_test(Machine, settings=settings(max_examples=scale(4, 40), stateful_step_count=30))


def attempt(robot, operation, mode, sent):
    @settings(max_examples=scale(4, 60))
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        body = case.body if isinstance(case.body, bytes) else json.dumps(case.body, default=lambda _: {}).encode()
        with robot.open(case.method, quote(case.formatted_path, safe="/%"), body) as response:
            reply = response.read()
        sent.append(response.status)
        assert response.status != 500 and (response.status < 400 or json.loads(reply)["error"]["message"]), reply

    with suppress(SkipTest, Unsatisfiable):  # a call with no input has no bad input
        send()


@pytest.mark.filterwarnings("ignore")
def test_no_request_that_schemathesis_can_think_of_is_a_fault():
    with plain_daemon(listen_seconds=0.05, arm={"mock_speedup": 1000}) as daemon:
        robot, sent = daemon.client, []
        robot.teach("cup", image=swatch(1))
        schemathesis.openapi.media_type("application/zip", st.binary())
        schema = schemathesis.openapi.from_dict(robot.get("/v1/openapi.json"))
        for operation in (result.ok() for result in schema.get_all_operations()):
            if operation.path not in ("/v1/events", "/v1/checkup"):  # one never ends, and one listens for a second
                for mode in GenerationMode:
                    attempt(robot, operation, mode, sent)
        assert robot.status()["state"] == "ready" and "Traceback" not in daemon.log(), daemon.log()
    print(f"\nschemathesis: {len(sent)} requests")
