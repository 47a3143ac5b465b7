"""The makers' SO-101 model at a table with three things, and fake servos that drive it."""

from dataclasses import dataclass, field

import cv2
import mujoco
import numpy as np

from support.feetech import GOAL, FakeFeetech

STEPS_PER_GOAL = 10  # of 2 ms: the driver's tick
SHAPE = mujoco.mjtGeom
THINGS = {  # shape, half sizes in metres, height of the centre, colour
    "cube": (SHAPE.mjGEOM_BOX, (0.015, 0.015, 0.015), 0.015, (0.8, 0.12, 0.1, 1)),
    "spool": (SHAPE.mjGEOM_CYLINDER, (0.018, 0.012, 0), 0.012, (0.1, 0.55, 0.2, 1)),
    "eraser": (SHAPE.mjGEOM_BOX, (0.03, 0.011, 0.009), 0.009, (0.12, 0.25, 0.8, 1)),
}
AWAY = (-0.6, 0.0)
# Each finger's mesh, the axis along it in its body's frame, and where to cut it.
FINGERS = {
    "wrist_roll_follower_so101_v1": (2, (-0.11, -0.09, -0.08, -0.06, -0.04, 0.01)),
    "moving_jaw_so101_v1": (1, (-0.09, -0.072, -0.062, -0.04, -0.02, 0.02)),
}


def build(folder):
    spec = mujoco.MjSpec.from_file(str(folder / "so101_new_calib.xml"))
    _split_fingers(spec)
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 10
    spec.visual.quality.offsamples = 0
    spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.45] * 3, [0.25] * 3
    spec.visual.headlight.specular = [0] * 3
    world = spec.worldbody
    light = world.add_light(pos=(0.6, 0.4, 1.5), dir=(-0.3, -0.25, -1), diffuse=[0.35] * 3, specular=[0] * 3)
    light.type = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL

    sky = spec.add_texture(name="sky", type=mujoco.mjtTexture.mjTEXTURE_SKYBOX, width=8, height=48)
    sky.builtin, sky.rgb1, sky.rgb2 = mujoco.mjtBuiltin.mjBUILTIN_FLAT, [0.92] * 3, [0.92] * 3
    grain = cv2.GaussianBlur(np.random.default_rng(0).standard_normal((1024, 1024)), (0, 0), 1.2, sigmaY=2.5)
    pixels = (np.array([225, 212, 190]) + 3 * grain[..., None] / grain.std()).astype(np.uint8)
    texture = spec.add_texture(name="grain", type=mujoco.mjtTexture.mjTEXTURE_2D, width=1024, height=1024, nchannel=3)
    texture.data = pixels.tobytes()
    spec.add_material(name="table", specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "grain"
    world.add_geom(name="table", type=SHAPE.mjGEOM_PLANE, size=(0.45, 0.45, 0.1), pos=(0.15, 0, 0), material="table")

    for name, (shape, size, height, colour) in THINGS.items():
        body = world.add_body(name=name, pos=(*AWAY, height))
        body.add_freejoint(name=name)
        body.add_geom(name=name, type=shape, size=size, rgba=colour, density=900, condim=4)
    marker = world.add_body(name="marker", mocap=True, pos=(*AWAY, 0.001))
    marker.add_geom(
        type=SHAPE.mjGEOM_CYLINDER, size=(0.012, 0.001, 0), rgba=(0.4, 0.2, 0.1, 1), contype=0, conaffinity=0
    )
    # Not quite straight down, and not quite square, as a person would mount it.
    world.add_camera(name="above", pos=(0.27, 0.01, 0.6), xyaxes=(0.04, -1, 0, 1, 0.04, -0.06), fovy=25)
    world.add_camera(name="beside", pos=(0.56, 0.36, 0.34), xyaxes=(-0.68, 0.73, 0, -0.32, -0.3, 0.9), fovy=38)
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
        geom.contype = geom.conaffinity = 0


@dataclass
class Trace:
    """What MuJoCo saw, a row for each tick."""

    poses: list = field(default_factory=list)
    goals: list = field(default_factory=list)
    tips: list = field(default_factory=list)
    things: list = field(default_factory=list)


class SimulatedArm(FakeFeetech):
    """Time passes with the goals that arrive, so a run is the same on a slow machine as on a fast one."""

    def __init__(self, folder, model_folder):
        self.model = build(model_folder)
        self.data = mujoco.MjData(self.model)
        self.trace = Trace()
        self.strikes = 0
        self.nearest_m = np.inf  # that a finger came to the table
        self._table = self.model.geom("table").id
        self._of_arm = self.model.body_rootid[self.model.geom_bodyid] == self.model.body("base").id
        self._fingertips = [self.model.geom(f"{mesh}_0").id for mesh in FINGERS]
        self._full_torque = self.model.actuator_forcerange.copy()
        super().__init__(folder)
        self.data.qpos[:6] = self.joints
        self.lay({})

    def lay(self, places):
        """`places` gives things their x, y and angle. The others are taken off the table."""
        with self.lock:
            for index, (name, (_, _, height, _)) in enumerate(THINGS.items()):
                x, y, angle = places.get(name, (AWAY[0], 0.1 * index, 0))
                self.data.joint(name).qpos = (x, y, height, np.cos(angle / 2), 0, 0, np.sin(angle / 2))
                self.data.joint(name).qvel = 0
            mujoco.mj_forward(self.model, self.data)
            self.trace = Trace()
            self.goals.clear()

    def lay_marker(self, spot):
        with self.lock:
            self.data.mocap_pos[0, :2] = spot

    @property
    def tip(self):
        return self.data.site("gripperframe").xpos.copy()

    @property
    def things(self):
        return {name: self.data.joint(name).qpos[:3].copy() for name in THINGS}

    def move(self):
        model, data = self.model, self.data
        share = self.powered * [self.get(servo, 48) / 1000 for servo in self.memory]
        model.actuator_forcerange[:] = self._full_torque * share[:, None]
        data.ctrl[:] = self.angles(GOAL)
        for _ in range(STEPS_PER_GOAL):
            mujoco.mj_step(model, data)
            pairs = data.contact.geom
            self.strikes += int(self._of_arm[pairs[(pairs == self._table).any(axis=1)]].any())
        for finger in self._fingertips:
            self.nearest_m = min(self.nearest_m, mujoco.mj_geomDistance(model, data, self._table, finger, 0.1, None))
        self.put(data.qpos[:6])
        self.trace.poses.append(data.qpos.copy())
        self.trace.goals.append(data.ctrl.copy())
        self.trace.tips.append(self.tip)
        self.trace.things.append(self.things)
