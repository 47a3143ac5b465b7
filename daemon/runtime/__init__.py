"""What every part stands on: the config, the worker, events, devices, files and the shapes of replies."""
