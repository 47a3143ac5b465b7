"""The arm: its calibration, plans and guarded motion."""
