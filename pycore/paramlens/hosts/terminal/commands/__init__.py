"""One module for each command, with `add_arguments` and `run`. Only the one asked for loads."""
