"""The `paramlens` command. None of this ships to the browser."""
