"""Word matchers: what learns how each word sounds, and files recordings under words."""
