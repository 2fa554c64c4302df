"""pytest may read this before Django is set up, so the fixtures import what they need."""

import pytest


@pytest.fixture
def lab(db):
    from tests.support.results import Analyst

    return Analyst("ada", "mouse")


@pytest.fixture
def pond(db):
    from tests.support.results import Analyst

    return Analyst("kim", "frog")
