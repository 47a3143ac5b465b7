"""The console: a web page for teaching, and a relay from it to the daemon's socket."""
