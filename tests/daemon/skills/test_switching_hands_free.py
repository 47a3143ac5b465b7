import time
from concurrent.futures import ThreadPoolExecutor

from support.feeds import RED, disc, fed_daemon, feeding


def test_switching_off_while_it_warms_up_leaves_the_microphone_off():
    # Warming up waits for a new frame, which this camera takes over a second to give.
    with (
        fed_daemon(microphone={"driver": "mock"}) as daemon,
        feeding(robot := daemon.client, disc(RED), age=1.4),
        ThreadPoolExecutor() as pool,
    ):
        on = pool.submit(robot.hands_free, True)
        time.sleep(0.5)
        robot.hands_free(False)
        on.result()
        assert not robot.status()["hands_free"]
