"""Finding the name in what a person says. A transcript may add evidence, and is never needed for a bare word."""
