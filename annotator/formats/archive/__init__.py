"""The file that moves a project between installs. docs/archive.md describes it."""
