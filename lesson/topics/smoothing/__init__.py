"""The Smoothing page."""
