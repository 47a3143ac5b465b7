"""Camera, microphone, speaker and arm: an interface each, real drivers and mocks."""
