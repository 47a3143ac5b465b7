"""The scripts that make the weights and recordings which ship with showtell."""
