"""The interactive parts. Each can stand in a page, in an iframe or on the projector."""
