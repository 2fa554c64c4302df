"""pytest may read this before Django is set up, so the fixtures import what they need."""

import pytest


@pytest.fixture
def ada(transactional_db):
    """Transactions are real, since jobs are sent on commit and beat from a thread."""
    from tests.support.lab import Scientist

    return Scientist("ada")


@pytest.fixture
def recording(ada):
    """The id of an analysed recording of three simulated calls."""
    from tests.support.lab import sweeps

    return ada.analysed(sweeps())


@pytest.fixture
def job(ada):
    """The job of a recording that waits for a worker."""
    from annotator.models import Job
    from tests.support.lab import sweeps

    return Job.objects.get(recording=ada.upload(sweeps()).json()["id"])
