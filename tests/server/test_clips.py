import pytest

from annotator.services.demo import create_demo
from tests.support.lab import Scientist, work


@pytest.fixture
def kim(transactional_db):
    """Has the demo's simulated choruses, analysed with no model."""
    kim = Scientist("kim", "frog")
    kim.project = create_demo(user=kim.user, profile="frog").pk
    kim.recording = kim.get(f"projects/{kim.project}/recordings/")["results"][0]["id"]
    work()
    return kim


def test_with_no_model_nothing_is_present_absent_or_counted(kim):
    assert kim.calls(kim.recording)
    assert kim.get(f"recordings/{kim.recording}/")["call_count"] == 0
    assert {row["present"] for row in kim.table() if not row["model"]} == {""}
    assert kim.table("calls.csv") == []
    assert len(kim.get(f"recordings/{kim.recording}/clips/?start_s=10&end_s=25")["results"]) == 2


def test_boxes_and_reviews_tag_a_clip_through_a_rerun_and_a_merge(kim):
    box = kim.draw(kim.recording, start_s=1, end_s=2, label="CAD").json()
    clip = kim.clips(kim.recording)[0]
    path = f"clips/{clip['id']}/"
    assert (clip["present"], clip["reviewed"]) == (["CAD"], False)
    assert kim.get(f"projects/{kim.project}/training/")["groups"] == 0
    assert kim.ask("patch", path, labels=[]).status_code == 400
    kim.edit(box, start_s=11, end_s=12)
    assert [clip["labels"] for clip in kim.clips(kim.recording)[:2]] == [[], ["CAD"]]

    assert kim.ask("patch", path, labels=["lna", "LFX"], version=1).status_code == 200
    assert kim.ask("patch", path, labels=[], version=1).status_code == 409
    kim.rerun(kim.recording)
    assert set(kim.get(path)["labels"]) == {"LNA", "LFX"}
    labels = kim.labels()
    kim.ask("post", f"labels/{labels['LNA']['id']}/merge/", into=labels["LFX"]["id"])
    assert kim.get(path)["labels"] == ["LFX"]
    assert kim.ask("patch", path, reviewed=False).json()["present"] == []
    assert len(kim.get(f"{path}history/")["results"]) == 2
