"""The profiles that Callbox knows, by name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from classifier.profile import Profile

# Named rather than imported, so that `callbox --help` doesn't wait for NumPy.
PROFILE_MODULES = {"mouse": "classifier.mouse.profile", "frog": "classifier.frog.profile"}


def get_profile(name: str) -> "Profile[Any]":
    profile: Profile[Any] = import_module(PROFILE_MODULES[name]).PROFILE
    return profile
