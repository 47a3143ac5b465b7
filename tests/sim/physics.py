"""Fake servos that drive the model, on a wire that drops packets."""

from dataclasses import dataclass, field

import mujoco
import numpy as np

from showtell.hal.arm.base import GRIPPER, NAMES, ROLL
from support.feetech import GOAL, FakeFeetech

from .model import FINGERS, THINGS

TICK_S = 0.02  # the driver's
CLEAR_M = 0.005  # of the table; a hand that a person has left lying on it has not struck it


@dataclass
class Trace:
    """What MuJoCo saw, a row for each tick."""

    poses: list = field(default_factory=list)
    tips: list = field(default_factory=list)
    things: list = field(default_factory=list)


class SimulatedArm(FakeFeetech):
    """Time passes with the goals that arrive, so a run is the same on a slow machine as on a fast one."""

    def __init__(self, folder, model, rig):
        self.model, self.data, self.trace = model, mujoco.MjData(model), Trace()
        self.on_tick = lambda: None
        self.strikes = 0
        self.nearest_m = np.inf  # that a finger came to the table
        self._rig, self._zeros, self._clear = rig, rig.zeros.copy(), False
        self._motors = [model.joint(name).qposadr[0] for name in NAMES]
        self._plays = [model.joint(f"{name} play").qposadr[0] for name in NAMES[:GRIPPER]]
        self._bodies = [model.body(name).id for name in THINGS]
        self._table, self._tip = model.geom("table").id, model.site("gripperframe").id
        self._of_arm = model.body_rootid[model.geom_bodyid] == model.body("base").id
        self._fingertips = [model.geom(f"{mesh}_0").id for mesh in FINGERS]
        self._full_torque = model.actuator_forcerange.copy()
        super().__init__(folder)
        self.unplug()  # a LossyWire takes the pty's place
        self.lay({})

    def lay(self, places):
        """`places` gives things their x, y and angle. The others are taken off the table."""
        with self.lock:
            for index, (name, thing) in enumerate(THINGS.items()):
                x, y, angle = places.get(name, (-2, 0.1 * index, 0))
                self.data.joint(name).qpos = (x, y, thing.half[2], np.cos(angle / 2), 0, 0, np.sin(angle / 2))
                self.data.joint(name).qvel = 0
            mujoco.mj_forward(self.model, self.data)

    def pose(self, joints, play=0):
        """A person holds the limp arm at these true angles, with each joint at a share of its backlash."""
        with self.lock:
            self.data.qpos[self._plays] = play * self._rig.backlash
            self.data.qpos[self._motors] = joints - np.r_[self.data.qpos[self._plays], 0]
            self.data.qvel, self._clear = 0, False
            self._zeros[ROLL] += 2 * np.pi * round((self.data.qpos[self._motors[ROLL]] - self._zeros[ROLL]) / 2 / np.pi)
            mujoco.mj_forward(self.model, self.data)
            self.put(self.data.qpos[self._motors] - self._zeros)

    @property
    def tip(self):
        return self.data.site_xpos[self._tip].copy()

    @property
    def height(self):
        """Of the lower fingertip."""
        return min(mujoco.mj_geomDistance(self.model, self.data, self._table, tip, 1, None) for tip in self._fingertips)

    @property
    def things(self):
        return dict(zip(THINGS, self.data.xpos[self._bodies], strict=True))

    def move(self):
        model, data = self.model, self.data
        share = self.powered * [self.get(servo, 48) / 1000 for servo in self.memory]
        model.actuator_forcerange[:] = self._full_torque * share[:, None]
        data.ctrl[:] = self.angles(GOAL) + self._zeros
        mujoco.mj_step(model, data, round(TICK_S / model.opt.timestep))
        pairs, height = data.contact.geom, self.height
        if self._clear:
            self.nearest_m = min(self.nearest_m, height)
            if self._of_arm[pairs[(pairs == self._table).any(axis=1)]].any():
                self.strikes, self._clear = self.strikes + 1, False
        self._clear |= height > CLEAR_M
        self.put(data.qpos[self._motors] - self._zeros)
        self.goals.clear()
        self.trace.poses.append(data.qpos.copy())
        self.trace.tips.append(self.tip)
        self.trace.things.append(data.xpos[self._bodies])
        self.on_tick()


class LossyWire:
    """The driver's `Wire`. It carries the same bytes as a pty, but nobody waits for those that are lost."""

    port = "the simulated wire"

    def __init__(self, servos, rig):
        self._servos, self._loss, self._received = servos, rig.loss, b""
        self._rng = np.random.default_rng([rig.seed, 2])

    def open(self):
        pass

    close = open

    def write(self, data):
        servos, self._received = self._servos, b""
        with servos.lock:
            if self._rng.random() > self._loss:
                servos.pending += data
                self._received = b"".join(reply for reply in servos.answer() if self._rng.random() > self._loss)
            elif data[4:6] == bytes([0x83, GOAL]):
                servos.move()

    def incoming(self, deadline_s):
        yield self._received
