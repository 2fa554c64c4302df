"""Tables that users bring and take away. Nothing here imports Django."""
