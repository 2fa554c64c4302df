"""`callbox import`: a folder on the server, taken into a project."""
