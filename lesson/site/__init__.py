"""The whole site: its menu, its articles and its server."""
