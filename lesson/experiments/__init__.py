"""What the pages find out by counting, apart from how they draw it."""
