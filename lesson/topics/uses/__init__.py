"""The Uses page."""
