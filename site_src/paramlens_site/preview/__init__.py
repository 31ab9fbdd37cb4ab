"""`paramlens serve`: build, show on loopback, and do both again when a file changes."""
