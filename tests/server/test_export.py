import codecs

from annotator.models import Recording
from tests.support.lab import read_csv, sweeps

SHARED_COLUMNS = ["file", "start_s", "end_s", "low_hz", "high_hz", "label", "confidence"]


def test_the_export_tells_verdicts_from_proposals(ada, recording):
    calls = ada.calls(recording)
    ada.edit(calls[0], label="composite")
    ada.reject(calls[1])
    ada.draw(recording, start_s=0.9, end_s=0.95, label="flat")
    corrected, proposed, drawn = ada.table()
    assert list(corrected)[:7] == SHARED_COLUMNS
    assert (corrected["label"], corrected["confidence"]) == ("composite", "")
    assert (corrected["status"], corrected["proposed_label"]) == ("confirmed", calls[0]["label"])
    assert (proposed["status"], proposed["simulated"]) == ("proposed", "no")
    assert "simulated" in proposed["model"]
    assert (drawn["source"], drawn["model"], drawn["start_s"]) == ("person", "", "0.9")


def test_two_files_of_one_name_stay_apart(ada):
    ada.analysed(sweeps([0.2]))
    second = ada.analysed(sweeps([0.5]))
    assert [row["file"] for row in ada.table()] == ["pup.wav", "pup (2).wav"]
    alone = read_csv(ada.ask("get", f"recordings/{second}/export.csv").getvalue())
    assert alone == ada.table()[1:]


def test_names_and_metadata_reach_excel_as_text(ada):
    ada.analysed(sweeps([0.2]), "=Würf.wav")
    Recording.objects.update(metadata={"label": "cage 4", "基因型": "+/-"})
    path = f"/api/v1/projects/{ada.project}/export.csv"
    content = ada.client.get(path, headers={"Accept": "text/csv"}).getvalue()
    assert content.startswith(codecs.BOM_UTF8)
    [row] = read_csv(content)
    assert (row["file"], row["metadata_label"], row["基因型"]) == ("'=Würf.wav", "cage 4", "'+/-")


def test_the_recordings_table_tells_silent_from_failed_and_waiting(ada):
    ada.analysed(sweeps([]))
    ada.upload(b"notes")
    ada.upload(sweeps())
    outcomes = [(row["status"], row["call_count"]) for row in ada.table("recordings.csv")]
    assert outcomes == [("analyzed", "0"), ("failed", ""), ("queued", "")]
    assert ada.table() == []
