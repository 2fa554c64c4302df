import pytest

from annotator.models import Job
from tests.support.lab import Scientist, sweeps


@pytest.fixture
def ada(transactional_db):
    """Transactions are real, since jobs are sent on commit and beat from a thread."""
    return Scientist("ada")


@pytest.fixture
def recording(ada):
    """The id of an analysed recording of three simulated calls."""
    return ada.analysed(sweeps())


@pytest.fixture
def job(ada):
    """The job of a recording that waits for a worker."""
    return Job.objects.get(recording=ada.upload(sweeps()).json()["id"])
