import threading
from queue import SimpleQueue
from types import SimpleNamespace

import cv2
import numpy as np

from showtell.daemon.arm.calibration import Calibration, Pair
from showtell.daemon.arm.path_watch import INTRUDER, PathWatch
from showtell.daemon.perception.views import View
from showtell.hal.arm.mock import MockArm
from showtell.hal.arm.mover import Mover
from showtell.hal.arm.paths import Paths
from showtell.hal.arm.settings import ArmSettings
from showtell.hal.mock import World
from support.arms import POINTS


def test_a_forearm_that_reaches_under_the_hand_halts_it_though_the_whole_path_is_hidden():
    settings, world, halts = ArmSettings(driver="mock", mock_speedup=1000), World(0), SimpleQueue()
    mover = Mover(MockArm(settings, world), settings.limits, threading.Event(), threading.Lock())
    paths, still = Paths(mover.limits, 80, mover.tick_s), View(world.render(), (640, 480), True, 0.0)
    calibration = Calibration.fit([Pair(**point) for point in POINTS], "arm", "camera", still, [], 5)
    tip, beyond = calibration.to_pixels([(170, 0), (500, 0)]).round().astype(int).tolist()
    width = round(np.hypot(*np.subtract(tip, beyond)) * 60 / 330)
    view = View(cv2.line(world.render(), tip, beyond, (90, 130, 190), width), (640, 480), True, 0.0)
    watch = PathWatch(SimpleNamespace(take=lambda: view), still, calibration, mover, halts.put)
    mover.follow(paths.travel(mover.at, paths.pose(170, 0, 20, 0, None, 0.3)))
    mover.wait(1)
    with watch:
        assert halts.get(timeout=30) == INTRUDER
