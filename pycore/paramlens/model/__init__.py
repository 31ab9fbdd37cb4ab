"""From a config to an inventory: settings, fields, blocks and the layers that they make."""
