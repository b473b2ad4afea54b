"""The page. It draws what the modules below it have worked out."""
