"""Waiting for another process to get somewhere."""

import time


def wait_for(condition, *, timeout_s=120):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {timeout_s} s"
        time.sleep(0.02)
    return value
