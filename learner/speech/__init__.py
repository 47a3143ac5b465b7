"""Finding the speech in a recording, and writing it down."""
