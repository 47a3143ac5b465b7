"""The service: config, API, the robot's actions, the lesson store and snapshots."""
