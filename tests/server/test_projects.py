import pytest
from django.core.management import call_command

from annotator.models import Annotation, Recording
from annotator.services.demo import create_demo
from classifier.mouse.call_types import TYPE_NAMES
from tests.support.lab import work


def test_a_mouse_project_has_the_ten_labels_and_a_starter_model(ada):
    project = ada.get(f"projects/{ada.project}/")
    assert tuple(label["name"] for label in project["labels"]) == TYPE_NAMES
    assert len({label["color"] for label in project["labels"]}) == 10
    assert "simulated" in project["model"]["title"]


@pytest.mark.parametrize(
    ("fields", "at_fault"),
    [
        ({"name": " ", "profile": "mouse"}, "name"),
        ({"name": "Pups"}, "profile"),
        ({"name": "Pups", "profile": "whale"}, "profile"),
        ({"name": "Pups", "profile": "mouse", "settings": {"loudness": 11}}, "settings"),
    ],
)
def test_a_bad_project_is_refused_with_the_field_at_fault(ada, fields, at_fault):
    response = ada.ask("post", "projects/", **fields)
    assert (response.status_code, list(response.json()["fields"])) == (400, [at_fault])
    assert ada.get("projects/")["count"] == 1


def test_renaming_keeps_the_chosen_settings(ada):
    path = f"projects/{ada.project}/"
    ada.ask("patch", path, settings={"low_hz": 45_000})
    project = ada.ask("patch", path, name="Würfe").json()
    assert (project["name"], project["settings"]["low_hz"]) == ("Würfe", 45_000)


def test_deleting_a_project_removes_its_boxes_and_files(ada, recording):
    ada.edit(ada.calls(recording)[0], label="flat")
    stored = Recording.objects.get()
    assert ada.ask("delete", f"projects/{ada.project}/").status_code == 204
    assert not Annotation.objects.exists()
    assert not stored.path.exists()
    assert not stored.cache_root.exists()


def test_the_demo_is_analysed_and_marked_as_simulated(ada):
    ada.project = create_demo(user=ada.user, profile="mouse").pk
    work()
    assert ada.get(f"projects/{ada.project}/")["simulated"]
    assert {row["status"] for row in ada.table("recordings.csv")} == {"analyzed"}
    assert {row["simulated"] for row in ada.table()} == {"yes"}


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True)
