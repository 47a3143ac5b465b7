"""What a person can ask of the robot, a file for each."""
