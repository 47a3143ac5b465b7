"""What people run: the client, the CLI, the console, the simulated teacher and benchmarks."""
