"""A ROS 2 node that is a client of the daemon. rclpy and the messages come from the user's own ROS."""
