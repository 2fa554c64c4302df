"""Undo, labels, and what people say about a recording."""

import pytest

from tests.support.lab import sweeps


def test_undoing_an_edit_gives_back_the_untouched_proposal(ada, recording):
    call = ada.calls(recording)[0]
    ada.edit(call, end_s=call["end_s"] + 0.01, label="complex")
    assert ada.edit(call, status="proposed").json() == call | {"version": 3}
    assert not any(ada.get(f"projects/{ada.project}/training/")["labels"].values())
    ada.rerun(recording)
    history = ada.get(f"annotations/{call['id']}/history/")["results"]
    assert [edit["after"]["status"] for edit in history] == ["confirmed", "proposed"]
    assert history[1]["after"] == history[0]["before"]


def test_a_contour_follows_the_sweep(ada, recording):
    contour = ada.get(f"annotations/{ada.calls(recording)[0]['id']}/contour/")
    assert contour["time_s"][0] == pytest.approx(0.2, abs=0.005)
    assert contour["frequency_hz"][-1] == pytest.approx(80_000, abs=3000)


def test_a_rename_and_a_merge_outlast_a_model_that_knows_the_old_name(ada, recording):
    old = ada.calls(recording)[0]["label"]
    label = ada.labels()[old]["id"]
    assert ada.ask("delete", f"labels/{label}/").status_code == 409
    ada.ask("patch", f"labels/{label}/", name="rising")
    reused = ada.ask("post", f"projects/{ada.project}/labels/", name=old).json()["id"]
    ada.rerun(recording)
    assert ada.calls(recording)[0]["label"] == "rising"
    assert ada.ask("delete", f"labels/{reused}/").status_code == 204

    into = ada.ask("post", f"projects/{ada.project}/labels/", name="simple").json()["id"]
    ada.ask("post", f"labels/{label}/merge/", into=into)
    ada.rerun(recording)
    call = ada.calls(recording)[0]
    assert call["label"] == next(iter(call["scores"])) == "simple"


def test_a_reviewed_recording_keeps_its_boxes(ada, recording):
    calls = ada.calls(recording)
    ada.ask("patch", f"recordings/{recording}/", reviewed=True)
    ada.ask("patch", f"projects/{ada.project}/", settings={"low_hz": 100_000})
    ada.rerun(recording)
    assert ada.calls(recording) == calls


def test_start_times_come_from_the_name_and_are_corrected_all_or_none(ada, recording):
    timed = ada.analysed(sweeps(seed=1), "S4A_20240114_200000.wav")
    bulk, path = f"projects/{ada.project}/recordings/", f"recordings/{timed}/"
    assert ada.ask("patch", bulk, recordings=[timed, recording], shift_s=60).status_code == 400
    ada.ask("patch", bulk, recordings=[timed], shift_s=-3600, metadata={"Animal": " p1 "})
    shown = ada.get(path)
    assert (shown["start"], shown["metadata"]) == ("2024-01-14T19:00:00", {"animal": "p1"})
    start = "2024-11-03T19:30:00+10:00"
    assert ada.ask("patch", path, start=start).json()["start"] == start
