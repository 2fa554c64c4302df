"""Running a whole Callbox on one computer: the web server, its workers and their upkeep."""
