"""Results of a project of calls: animals in groups."""
