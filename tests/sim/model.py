"""The makers' SO-101 model, made as a rig has it, at a table with some things."""

from typing import NamedTuple

import mujoco
import numpy as np

from showtell.hal.arm.base import GRIPPER, NAMES, ROLL
from support.feetech import END_STOPS_DEG

SHAPE = mujoco.mjtGeom


class Thing(NamedTuple):
    round: bool
    half: tuple  # sizes, in metres
    colour: tuple


THINGS = {
    "cube": Thing(False, (0.015, 0.015, 0.015), (30, 35, 205)),
    "spool": Thing(True, (0.018, 0.018, 0.012), (55, 140, 30)),
    "eraser": Thing(False, (0.03, 0.011, 0.009), (205, 70, 35)),
    "cap": Thing(True, (0.013, 0.013, 0.01), (40, 215, 240)),
    "box": Thing(False, (0.021, 0.015, 0.011), (150, 50, 130)),
}
RIGID = {"solref": (0.01, 1), "solimp": (0.99, 0.999, 0.001, 0.5, 2), "priority": 1}  # or jaws sink into light things
TAUGHT = list(THINGS)[:-1]
# Each finger's mesh, the axis along it in its body's frame, and where to cut it.
FINGERS = {
    "wrist_roll_follower_so101_v1": (2, (-0.11, -0.09, -0.08, -0.06, -0.04, 0.01)),
    "moving_jaw_so101_v1": (1, (-0.09, -0.072, -0.062, -0.04, -0.02, 0.02)),
}


def build(folder, rig):
    spec = mujoco.MjSpec.from_file(str(folder / "so101_new_calib.xml"))
    _split_fingers(spec)
    for geom in spec.geoms:
        if geom.group == 3:  # the links' hulls overlap when the arm is folded, so they pass through each other
            geom.contype, geom.conaffinity = 2, 1
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
    spec.option.timestep, spec.option.integrator = 0.004, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    for index, name in enumerate(NAMES):
        joint, servo = spec.joint(name), spec.actuator(name)
        servo.gainprm[0], servo.biasprm[1] = rig.gain, -rig.gain
        servo.biasprm[2] *= np.sqrt(rig.gain / 998)
        servo.ctrllimited = mujoco.mjtLimited.mjLIMITED_FALSE
        if index < ROLL:
            joint.range = np.radians(END_STOPS_DEG[index]) + rig.zeros[index]
        if index < GRIPPER:
            play = joint.parent.add_joint(name=f"{name} play", axis=joint.axis, range=(-rig.backlash, rig.backlash))
            play.damping, play.frictionloss, play.armature = np.full_like(play.damping, 0), 0.002, 0.01
    spec.worldbody.add_geom(name="table", type=SHAPE.mjGEOM_PLANE, size=(0.5, 0.5, 0.1), rgba=(0.9, 0.85, 0.75, 1))
    for name, thing in THINGS.items():
        body = spec.worldbody.add_body(name=name)
        body.add_freejoint(name=name)
        shape, size = (SHAPE.mjGEOM_CYLINDER, (*thing.half[1:], 0)) if thing.round else (SHAPE.mjGEOM_BOX, thing.half)
        rgba = np.r_[thing.colour[::-1], 255] / 255
        body.add_geom(name=name, type=shape, size=size, rgba=rgba, density=900, condim=4, **RIGID)
    spec.worldbody.add_camera(name="beside", pos=(0.56, 0.36, 0.34), xyaxes=(-0.68, 0.73, 0, -0.32, -0.3, 0.9), fovy=38)
    return spec.compile()


def _split_fingers(spec):
    """MuJoCo collides a mesh's convex hull, which would fill the space between the jaws. Slices keep their shape."""
    model = spec.compile()
    for geom in [geom for geom in spec.geoms if geom.meshname in FINGERS and geom.group == 3]:
        mesh = model.mesh(geom.meshname)
        built = model.geom(int(np.flatnonzero(model.geom_dataid == mesh.id)[0]))
        turn = np.empty(9)
        mujoco.mju_quat2Mat(turn, built.quat)
        corners = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]] @ turn.reshape(3, 3).T + built.pos
        axis, cuts = FINGERS[geom.meshname]
        for index in range(len(cuts) - 1):
            inside = (corners[:, axis] > cuts[index] - 0.001) & (corners[:, axis] < cuts[index + 1] + 0.001)
            name = f"{geom.meshname}_{index}"
            spec.add_mesh(name=name, uservert=corners[inside].ravel())
            geom.parent.add_geom(name=name, type=SHAPE.mjGEOM_MESH, meshname=name, group=3)
        spec.delete(geom)
