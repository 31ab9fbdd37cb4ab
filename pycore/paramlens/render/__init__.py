"""What every feature draws with: markup, SVG, terminal text, controls and the palette."""
