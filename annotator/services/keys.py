"""The secrets in tokens and links."""

import hashlib
import secrets


def new_key() -> str:
    return secrets.token_hex(24)


def digest(key: str) -> str:
    """What is stored. Keys are long and random, so a slow password hash would add nothing."""
    return hashlib.sha256(key.encode()).hexdigest()
