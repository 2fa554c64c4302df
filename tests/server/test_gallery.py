import io

import numpy as np
import pytest
import soundfile
from PIL import Image

from annotator.models import Annotation, Recording
from annotator.models.review import Embeddings
from tests.support.gallery import cards, described, judge, review
from tests.support.lab import Scientist, sweeps
from tests.support.whistles import RATE, add_whistle, hiss

SHAPES = {"up": [55, 80], "down": [80, 55]}


def whistles(shapes, seed):
    samples = hiss(1, seed=seed)
    for at, shape in enumerate(shapes):
        add_whistle(samples, 0.1 + 0.2 * at, 40 + at, SHAPES[shape])
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, "PCM_16", format="WAV")
    return file.getvalue()


@pytest.fixture
def litter(ada):
    """The ids of two recordings of simulated whistles, which go up, down, up and down."""
    ids = []
    for seed, genotype in enumerate(("KO", "WT")):
        ids.append(ada.analysed(whistles(["up", "down"] * 2, seed), f"{genotype}-pup.wav"))
        described(ada, ids[-1], genotype=genotype)
    return ids


def test_filters_narrow_the_gallery_and_every_order_pages_through_all_of_it(ada, litter):
    listed = [call for recording in litter for call in ada.calls(recording)]
    ids = [call["id"] for call in listed]

    def shown(query):
        return [card["id"] for card in cards(ada, f"{query}&page_size=3")]

    assert len(ids) == 8
    assert shown("") == ids
    assert shown("label=Upward") == ids[::2]
    assert shown("meta.genotype=WT") == shown(f"recording={litter[1]}") == ids[4:]
    assert shown("meta.genotype=WT&meta.genotype=KO&label=downward") == ids[1::2]
    assert shown("meta.genotype=HET") == shown("status=confirmed") == []
    ranked = sorted(listed, key=lambda call: call["confidence"])
    assert shown("order=confidence") == [call["id"] for call in ranked]
    assert set(shown(f"max_confidence={ranked[2]['confidence']}")) == {c["id"] for c in ranked[:3]}
    Annotation.objects.update(proposed_confidence=0.5)
    assert shown("order=confidence") == ids
    ada.edit(listed[0], label="flat")
    assert sorted(shown("order=learning")) == ids[1:]


def test_calls_are_filtered_by_the_recorders_clock(ada, litter):
    ada.ask("patch", f"recordings/{litter[0]}/", start="2024-03-01T23:59:59.6+10:00")
    query = "start_after=2024-03-02T00:00&start_before=2024-03-02T00:00:00.2"
    assert [round(card["start_s"], 1) for card in cards(ada, query)] == [0.5]


def test_a_page_is_judged_at_once_in_the_history_and_can_be_undone(ada, recording):
    first, second, third = before = cards(ada)
    verdicts = [(first, "confirmed"), (second, "confirmed", "Flat"), (third, "rejected")]
    judged = judge(ada, verdicts)["results"]
    assert [(call["label"], call["status"]) for call in ada.calls(recording)] == [
        ("upward", "confirmed"),
        ("flat", "confirmed"),
    ]
    assert ada.get(f"recordings/{recording}/")["call_count"] == 2
    assert judge(ada, verdicts[1:]) == {"results": judged[1:], "refused": []}
    [edit] = ada.get(f"annotations/{second['id']}/history/")["results"]
    assert (edit["before"]["label"], edit["after"]["label"]) == ("upward", "flat")
    judge(ada, [(card, "proposed") for card in judged])
    assert cards(ada) == [card | {"version": 3} for card in before]


def test_a_newer_change_is_reported_and_kept_while_the_rest_is_saved(ada, recording):
    first, second, _ = cards(ada)
    ada.edit(first, label="chevron")
    reply = judge(ada, [(first, "confirmed"), (second, "confirmed")])
    assert [refusal["id"] for refusal in reply["refused"]] == [first["id"]]
    assert [card["labels"] for card in reply["results"]] == [["chevron"], ["upward"]]


def test_a_bad_label_or_another_projects_call_changes_nothing(ada, recording):
    first, second, _ = before = cards(ada)
    judge(ada, [(first, "rejected"), (second, "confirmed", "nonsense")], expect=400)
    eve = Scientist("eve")
    reply = judge(eve, [(first, "rejected")])
    assert (reply["results"], len(reply["refused"])) == ([], 1)
    assert review(eve, f"like={first['id']}").status_code == 400
    assert cards(ada) == before


def test_more_like_this_one_finds_the_same_shape_within_one_model_only(ada, litter):
    down = cards(ada, "label=downward")
    ada.edit(down[0], label="flat")
    ada.rerun(litter[0])
    alike = [card["id"] for card in cards(ada, f"like={down[0]['id']}&page_size=3")]
    assert alike[0] == down[0]["id"]
    assert set(alike[:4]) == {card["id"] for card in down}
    Embeddings.objects.filter(recording=litter[1]).update(model_digest="another")
    assert {card["recording"] for card in cards(ada, f"like={down[0]['id']}")} == {litter[0]}
    assert len(cards(ada, "order=learning")) == 7
    drawn = ada.draw(litter[0], start_s=0.9, end_s=0.95).json()
    assert "No model has described" in review(ada, f"like={drawn['id']}").json()["detail"]


def test_blind_replies_hold_no_name_metadata_or_guess(ada, litter):
    told = review(ada, "blind=1").content.decode()
    assert "upward" in told
    assert not any(word in told for word in ("KO", "genotype", "pup.wav"))
    first = cards(ada, "blind=2")[0]
    assert first["viewer"].endswith("&blind=2")
    told = review(ada, "blind=2").content.decode() + str(judge(ada, [(first, "rejected")], blind=2))
    assert not any(word in told for word in ("KO", "pup.wav", "upward", "scores"))
    for query in ("blind=1&meta.genotype=KO", "blind=2&label=upward", "blind=2&min_confidence=0"):
        assert review(ada, query).status_code == 400


def test_a_thumbnail_shows_the_call_is_kept_and_follows_a_moved_box(ada, recording):
    card = cards(ada)[0]
    png = ada.client.get(card["thumbnail"]).content
    light = np.array(Image.open(io.BytesIO(png)).convert("L"))
    assert light[:, 110].argmax() < light[:, 70].argmax()  # The sweep rises.
    assert light[:, 90].max() > 2 * light[:, :50].max()
    ada.edit(card, end_s=0.6)
    moved = cards(ada)[0]["thumbnail"]
    wider = ada.client.get(moved).content
    assert (moved != card["thumbnail"], wider != png) == (True, True)
    Recording.objects.get().path.unlink()
    assert ada.client.get(moved).content == wider


def test_a_thumbnail_is_made_of_any_box(ada):
    recording = ada.analysed(sweeps(header_rate_hz=8000))
    for start_s, end_s in ((0, 1e-6), (0, 31), (31.2, 31.25)):
        box = {"start_s": start_s, "end_s": end_s, "low_hz": 0, "high_hz": 1, "label": "flat"}
        drawn = ada.draw(recording, **box).json()
        assert ada.ask("get", f"annotations/{drawn['id']}/thumbnail.png").status_code == 200


def test_an_odd_query_is_refused_with_its_name(ada):
    for query in ("cursor=nan,1,1", "cursor=1", "like=9e99", "sample=7", "start_after=0001-01-01"):
        assert list(review(ada, query).json()["fields"]) == [query.partition("=")[0]]
    assert cards(ada, "cursor=0.5,1e15,0.5&meta.=&meta.%22=%00") == []
