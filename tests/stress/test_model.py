import json
from contextlib import suppress
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis.core.control import SkipTest
from schemathesis.generation import GenerationMode

from support import scale
from support.daemons import plain_daemon, swatch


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
@pytest.mark.long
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
