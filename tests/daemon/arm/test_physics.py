"""Planned grasps, carried out by the real driver on the simulated arm."""

import threading

import numpy as np
import pytest
from sim.model import build
from sim.physics import LossyWire, SimulatedArm
from sim.rigs import Rig

from showtell.daemon.arm.calibration import Calibration, Pair
from showtell.daemon.arm.plans import Planner
from showtell.hal.arm.base import ROLL
from showtell.hal.arm.feetech import FeetechArm
from showtell.hal.arm.kinematics import SO101
from showtell.hal.arm.mover import Mover
from showtell.hal.arm.paths import Paths
from showtell.learner.percepts import Sighting


@pytest.mark.parametrize("seed", [301, 307], ids=["stiff", "soft"])
def test_a_cube_that_seems_wider_than_it_is_is_not_jammed_against_the_table(tmp_path, data, seed):
    rig = Rig.draw(seed)
    world = SimulatedArm(tmp_path, build(data / "so101", rig), rig)
    settings = world.settings()
    world.pose(np.r_[settings.park[:4], rig.zeros[4], settings.park[5]])
    world.lay({"cube": (0.23, 0, 0)})
    driver = FeetechArm(settings)
    driver.wait_s, driver._wire = 0, LossyWire(world, rig)
    driver.open()
    mover = Mover(driver, settings.limits, threading.Event(), threading.Lock(), rig.zeros)
    paths = Paths(mover.limits, settings.clearance_mm, mover.tick_s)

    # The camera looks straight down, with a pixel to a millimetre. The outline is 9 mm too large all round.
    points = [Pair(at=(x, 240 - y), mm=(x, y)) for x in (150, 230, 310) for y in (-100, 0, 100)]
    calibration = Calibration.model_construct(points=points, arm="so101", size=(640, 480))
    seen = Sighting(np.zeros((48, 48, 3), np.uint8), np.ones((48, 48), bool), (206, 216))
    plan = Planner(settings, paths, calibration, None, None).fetch(mover.at, seen, [], np.array([230.0, 90]))
    mover.follow(plan.reach)
    mover.grip(plan.close, plan.width_mm)
    mover.follow(paths.straight(mover.at, paths.raised(mover.at)))
    assert world.things["cube"][2] > 0.07


def test_the_roll_keeps_clear_of_its_end_stops_though_its_zero_is_off(data):
    stops = np.degrees(build(data / "so101", Rig.draw(0)).joint("wrist_roll").range)
    assert ((SO101.range_deg[ROLL] - stops) * (1, -1) > 6).all()
