"""The simulated teacher, and the measures of any engine or word matcher."""
