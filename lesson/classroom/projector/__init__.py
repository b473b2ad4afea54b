"""The projector: a lecture, one slide at a time, and its room."""
