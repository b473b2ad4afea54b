"""A lecture: its file, the projector, and the room of phones that answers back."""
