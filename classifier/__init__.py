"""The science of Callbox: arrays in, results out. Imports neither Django nor Celery."""
