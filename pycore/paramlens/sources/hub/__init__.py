"""Models on the Hugging Face Hub, read by range requests that the page or the terminal makes."""
