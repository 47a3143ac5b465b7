"""Finding the word in a recording."""
