"""From settings to an inventory: the settings, the shared blocks and the families."""
