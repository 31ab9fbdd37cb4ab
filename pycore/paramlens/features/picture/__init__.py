"""The model drawn to scale: structure, then geometry, then markup."""
