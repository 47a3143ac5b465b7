"""What the arm's owner does, no more exactly than a person would."""

import numpy as np

from showtell.hal.arm.base import ELBOW, PAN, ROLL
from showtell.tools.client import ShowtellError
from support.arms import TOUCHES, touching
from support.feetech import REST

from .model import TAUGHT, THINGS
from .painter import COIN, prism

LOW, HIGH = np.array([0.175, -0.11]), np.array([0.285, 0.11])  # where things are put
APART = 0.075  # between the middles of things that do not touch
MARKER_OFF = 0.003
LESSONS = 3  # for each thing


class Owner:
    def __init__(self, robot, arm, camera, rig):
        self._robot, self._arm, self._camera, self._rig = robot, arm, camera, rig
        self.rng = np.random.default_rng([rig.seed, 4])

    def fold(self, roll=REST[ROLL]):
        """Into LeRobot's rest pose, or as near to it as the table allows."""
        joints = REST + self._rig.zeros
        joints[ROLL] = roll
        self._arm.pose(joints)
        while self._arm.height < 0:
            joints[ELBOW] -= 0.002
            self._arm.pose(joints)

    def measure_joints(self):
        rng, robot = self.rng, self._robot
        robot.post("/v1/arm/release")
        for number, touch in enumerate(TOUCHES):
            (reach, lean), above = touch + rng.uniform(-1, 1, 2) * (10, 6), 0
            askew, play = np.zeros(6), rng.uniform(-1, 1, 5)
            askew[[PAN, ROLL]] = np.radians(rng.uniform(-1, 1, 2) * (2, 4))
            for _ in range(3):
                self._arm.pose(touching(reach, lean, above) + askew, play)
                above -= 1000 * self._arm.height
            robot.post("/v1/calibrate/pose", pose=number)
        found = robot.post("/v1/calibrate/joints")
        self.fold()
        robot.post("/v1/arm/resume")
        return np.radians(list(found["zeros_deg"].values()))

    def calibrate(self):
        robot = self._robot
        spots = self._start() or self._start() or robot.post("/v1/calibrate/start")["spots"]
        if self._rig.records_table:
            robot.table()
        for spot in range(spots):
            robot.post("/v1/calibrate/show", spot=spot)
            angle = self.rng.uniform(0, 2 * np.pi)
            at = self._arm.tip[:2] + MARKER_OFF * np.array([np.cos(angle), np.sin(angle)])
            self._camera.extras = (prism((0.012, 0.012, 0.001), COIN, round=True, at=(*at, 0.001)),)
            robot.post("/v1/calibrate/mark")
        self._camera.extras = ()
        return robot.post("/v1/calibrate/finish")["error_mm"]

    def _start(self):
        """Gives the number of spots, or else does as the refusal advises."""
        robot = self._robot
        try:
            return robot.post("/v1/calibrate/start")["spots"]
        except ShowtellError as error:
            if error.code in ("table_not_empty", "no_landmarks"):
                self._camera.painter.draw_crosses()
                robot.table()
            elif "turn the wrist by hand" in error.message:
                robot.post("/v1/arm/release")
                self.fold(roll=0)
                robot.post("/v1/arm/resume")
            else:
                raise
        return None

    def teach(self):
        for _ in range(LESSONS):
            self.lay()
            for name in TAUGHT:
                self._robot.teach(name, at=self._rig.pixel(self._arm.things[name]))

    def begin_trials(self):
        """From here on its choices do not depend on how the setting up went."""
        self.rng = np.random.default_rng([self._rig.seed, 5])

    def lay(self, touching=None):
        """Everything is put down anew. Another thing touches the side of the one that is named."""
        rng = self.rng
        neighbour = touching and rng.choice([name for name in THINGS if name != touching])
        while True:
            places = {name: np.r_[rng.uniform(LOW, HIGH), rng.uniform(0, 2 * np.pi)] for name in THINGS}
            if neighbour:
                angle, gap = places[touching][2], THINGS[touching].half[1] + THINGS[neighbour].half[1]
                places[neighbour] = places[touching] + gap * np.array([-np.sin(angle), np.cos(angle), 0])
            pairs = [(a, b) for a in THINGS for b in THINGS if a < b and {a, b} != {touching, neighbour}]
            if all(np.linalg.norm((places[a] - places[b])[:2]) > APART for a, b in pairs):
                self._arm.lay(places)
                return neighbour

    def free_spot(self):
        spots = self.rng.uniform(LOW, HIGH, (100, 2))
        taken = np.array(list(self._arm.things.values()))[:, :2]
        return spots[np.linalg.norm(spots[:, None] - taken, axis=2).min(axis=1).argmax()]

    def reach_for(self, spot):
        """A hand lies over the spot, with its forearm across the table's far edge."""
        (x, y), skin = spot[:2], self._rig.skin
        hand = prism((0.07, 0.04, 0.012), skin, round=True, at=(x + 0.05, y, 0.045))
        self._camera.extras = hand, prism((0.15, 0.027, 0.02), skin, at=(x + 0.25, y, 0.05))

    def recover(self):
        """After a halt."""
        self._camera.extras, robot = (), self._robot
        self._camera.settle()  # or its lag would still show the hand
        if robot.post("/v1/arm/resume")["carrying"]:
            robot.post("/v1/arm/open")
        robot.post("/v1/arm/park")
