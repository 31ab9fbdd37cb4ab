"""What a checkpoint's files store, and the bridge from that to the total."""
