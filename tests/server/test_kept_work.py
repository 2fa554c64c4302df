"""Opinions and imported proposals are people's work, though they confirm nothing."""

import pytest

from annotator.models import Annotation, Clip, Provenance
from annotator.models.review import Opinion
from tests.support.gallery import cards, judge
from tests.support.lab import CALL_STARTS_S


def give_opinion(who, card, label):
    sample = who.ask("post", f"projects/{who.project}/samples/", name="Check", size=9).json()
    judge(who, [(card, "confirmed", label)], sample=sample["id"], independent=True)


def test_another_factor_rescales_an_imported_proposal_and_one_with_an_opinion(ada, recording):
    answered, imported, untouched = cards(ada)
    give_opinion(ada, answered, "flat")
    Annotation.objects.filter(pk=imported["id"]).update(source=Annotation.Source.IMPORT)

    ada.rerun(recording, time_expansion=1.25)

    first, second, third = calls = ada.calls(recording)
    assert (first["id"], second["id"]) == (answered["id"], imported["id"])
    assert third["id"] != untouched["id"]
    assert [call["start_s"] * 1.25 for call in calls] == pytest.approx(CALL_STARTS_S, abs=0.005)
    assert all(call["measurements"] and call["status"] == "proposed" for call in calls)
    assert Opinion.objects.get().item.annotation_id == answered["id"]


def test_another_factor_is_refused_while_a_clip_has_an_opinion(ada, recording):
    provenance = Provenance.objects.get()
    clip = Clip.objects.create(recording_id=recording, start_s=0, end_s=1, provenance=provenance)
    item = clip.sampled.create(sample=clip.recording.project.samples.create(name="Check"))
    item.opinions.create(user=ada.user, label_ids=[])

    refused = ada.ask("post", f"recordings/{recording}/analyze/", time_expansion=2)

    assert refused.status_code == 400
    assert "opinions" in refused.text
    assert Opinion.objects.count() == 1
    assert ada.get(f"recordings/{recording}/")["time_expansion"] == 1


def new_label(who, name):
    return who.ask("post", f"projects/{who.project}/labels/", name=name).json()["id"]


def test_a_label_that_an_opinion_names_is_not_deleted_even_after_a_merge(ada, recording):
    named, heir, unused = (new_label(ada, name) for name in ("trill", "warble", "buzz"))
    give_opinion(ada, cards(ada)[0], "trill")

    assert ada.ask("delete", f"labels/{named}/").status_code == 409
    ada.ask("post", f"labels/{named}/merge/", into=heir)
    assert "opinions" in ada.ask("delete", f"labels/{heir}/").text
    assert ada.ask("delete", f"labels/{unused}/").status_code == 204


@pytest.mark.parametrize("status", ["proposed", "rejected"])
def test_a_label_of_unconfirmed_imported_boxes_is_not_deleted(ada, recording, status):
    label = new_label(ada, "trill")
    Annotation.objects.update(source=Annotation.Source.IMPORT, status=status, label=label)

    assert "imported boxes" in ada.ask("delete", f"labels/{label}/").text
    assert Annotation.objects.count() == 3
