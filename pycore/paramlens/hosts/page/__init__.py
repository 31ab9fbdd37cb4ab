"""What the web page asks of Python, at build time and in the browser alike."""
