"""The Django app: projects, recordings, their annotations, and the jobs that analyse them."""
