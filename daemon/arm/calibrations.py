"""What has been measured of the arm and the camera. It belongs to the set-up, so no restore or import changes it."""

import logging

import numpy as np
from pydantic import ValidationError

from ...hal.arm.base import Arm, Joints
from ...hal.arm.settings import ArmSettings
from ...learner.errors import Refused
from ..lessons.store import Store
from ..runtime.files import write_durably
from .calibration import AGAIN, Calibration
from .zeros import Zeros

log = logging.getLogger(__name__)

ARM, SHEET, ZEROS = "calibration.json", "sheet.json", "zeros.json"


class Calibrations:
    def __init__(self, settings: ArmSettings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._arm, self._sheet = Calibration.load(store.folder / ARM), Calibration.load(store.folder / SHEET)
        self._zeros: Zeros | None = None
        try:
            self._zeros = Zeros.model_validate_json((store.folder / ZEROS).read_bytes())
        except FileNotFoundError:
            pass
        except OSError, ValidationError:
            log.warning("arm: %s cannot be read; %s", store.folder / ZEROS, AGAIN)

    @property
    def of_arm(self) -> Calibration | None:
        return self._arm if self._arm and self._arm.arm == self._settings.identity else None

    @property
    def newest(self) -> Calibration | None:
        """The arm's or the sheet's."""
        return max(filter(None, (self.of_arm, self._sheet)), key=lambda each: each.made_at, default=None)

    def require(self) -> Calibration:
        """The arm's."""
        if self._arm is None:
            raise Refused("not_calibrated", "the arm does not move until it is calibrated; run `showtell calibrate`")
        if self.of_arm is None:
            raise Refused("not_calibrated", f"the arm's settings have changed since it was calibrated; {AGAIN}")
        return self._arm

    def zeros(self, arm: Arm) -> Zeros | None:
        """The latest, which the next calibration will use."""
        return self._zeros if self._zeros and self._zeros.suits(arm, self._settings) else None

    def zeros_in_use(self, arm: Arm, calibrating: bool) -> Joints | None:
        """A calibration holds only with the zeros that it was made with."""
        zeros = self.zeros(arm) if calibrating or self.of_arm is None else self.of_arm.zeros
        if zeros and not zeros.suits(arm, self._settings):
            raise Refused("not_calibrated", f"the servos' own calibration has changed since the arm's; {AGAIN}")
        return np.radians(zeros.degrees) if zeros else None

    def adopt(self, calibration: Calibration) -> None:
        with self._store.unwritable():
            calibration.save(self._store.folder / (ARM if calibration.arm else SHEET))
        self._arm, self._sheet = (calibration, self._sheet) if calibration.arm else (self._arm, calibration)

    def adopt_zeros(self, zeros: Zeros) -> None:
        with self._store.unwritable():
            write_durably(self._store.folder / ZEROS, zeros.model_dump_json().encode())
        self._zeros = zeros
