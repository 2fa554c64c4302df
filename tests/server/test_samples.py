import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotator.models import Annotation, Membership
from annotator.services.agreement import cohens_kappa
from tests.support.gallery import cards, judge, review
from tests.support.lab import Scientist


def draw(who, name="Check", size=100):
    return who.ask("post", f"projects/{who.project}/samples/", name=name, size=size)


@pytest.fixture
def bo(ada):
    bo = Scientist("bo")
    bo.project = ada.project
    Membership.objects.create(project_id=ada.project, user=bo.user, role="annotator")
    return bo


def test_a_sample_is_drawn_once_from_all_of_the_models_proposals(ada, recording):
    proposals = ada.calls(recording)
    ada.reject(proposals[0])
    ada.draw(recording, start_s=0.9, end_s=0.95, label="flat")
    sample = draw(ada).json()
    assert sample["size"] == 3
    assert {card["id"] for card in cards(ada, f"sample={sample['id']}&page_size=2")} == {
        call["id"] for call in proposals
    }
    assert draw(ada).status_code == 400
    assert draw(ada, "Fewer", 2).json()["size"] == 2


def test_two_operators_label_apart_and_then_see_where_they_differ(ada, bo, recording):
    sample = draw(ada).json()["id"]
    query, apart = f"sample={sample}&independent=1", {"sample": sample, "independent": True}
    path = f"projects/{ada.project}/review/agreement/?sample={sample}"
    a, b, c = unlabelled = cards(bo, query)
    ada.edit(a, label="chevron")
    judge(ada, [(a, "confirmed", "flat"), (b, "confirmed", "short"), (c, "rejected")], **apart)
    assert cards(bo, query) == unlabelled
    assert review(bo, f"{query}&label=chevron").status_code == 400

    judge(bo, [(a, "confirmed", "flat"), (b, "confirmed", "flat"), (c, "rejected")], **apart)
    assert [card["labels"] for card in cards(ada, query)] == [["flat"], ["short"], []]
    assert sorted(call["label"] for call in ada.calls(recording)) == ["chevron", "upward", "upward"]
    [pair] = bo.get(path)["pairs"]
    assert (pair["operators"], pair["agreed"], pair["kappa"]) == (["ada", "bo"], 2, 0.5)
    assert [(one["id"], one["answers"]) for one in pair["differences"]] == [
        (b["id"], [["short"], ["flat"]])
    ]
    labels = ada.labels()
    ada.ask("post", f"labels/{labels['short']['id']}/merge/", into=labels["flat"]["id"])
    assert bo.get(path)["pairs"][0]["kappa"] == 1
    judge(bo, [(b, "proposed")], **apart)
    assert bo.get(path)["answered"] == {"ada": 3, "bo": 2}


def test_a_rerun_keeps_an_imported_proposal_and_one_with_an_opinion(ada, recording):
    sample = draw(ada).json()["id"]
    answered, imported, untouched = cards(ada)
    judge(ada, [(answered, "confirmed", "flat")], sample=sample, independent=True)
    Annotation.objects.filter(pk=imported["id"]).update(source=Annotation.Source.IMPORT)
    Annotation.objects.update(low_hz=50_000)  # So that none is found again just as it was.
    ada.rerun(recording)
    first, second, third = (card["id"] for card in cards(ada))
    assert (first, second) == (answered["id"], imported["id"])
    assert third != untouched["id"]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_kappa_is_scikit_learns(pairs):
    if len({answer for pair in pairs for answer in pair}) == 1:
        assert cohens_kappa(pairs) is None
    else:
        assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
