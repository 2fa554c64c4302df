"""Which recording a table goes with."""

import pytest

from annotator.formats.folder import match_parts, read_folder
from tests.support.tables import workbook

pytestmark = pytest.mark.formats

LABELS = b"1\t2\tflat\n"
NAMING = b"file,start_s,end_s\nT001.wav,1,2\n"


def matched(files, *recordings):
    getters = {path: content.__bytes__ for path, content in files.items()}
    parts = read_folder(getters, tags_clips=False, max_rows=1000).parts
    match_parts(parts, {name: name for name in recordings})
    return [part.recording or part.candidates for part in parts]


@pytest.mark.parametrize(
    "table",
    [
        *("pup1.txt", "PUP1.WAV.txt", "labels/pup1_labels.txt", "pup1.Table.1.selections.txt"),
        *("pup1_dat.csv", "pup1_annotations.csv", "pup1 2021-02-23  7_31 PM_Stats.xlsx"),
    ],
)
def test_a_table_is_named_after_its_recording(table):
    assert matched({table: LABELS}, "pup10.wav", "audio/pup1.wav") == ["audio/pup1.wav"]


@pytest.mark.parametrize("table", ["pup10.txt", "pup1_2.txt", "pup.txt", "day2/pup1.txt"])
def test_a_similar_name_is_no_match(table):
    assert matched({table: LABELS}, "day1/pup1.wav") == [[]]


@pytest.mark.parametrize("content", [LABELS, NAMING])
def test_the_tables_folder_tells_namesakes_apart(content):
    files = dict.fromkeys(["tables/KO/T001.txt", "tables/WT/T001.txt", "T001.txt"], content)
    both = ["audio/WT/T001.wav", "audio/KO/T001.wav"]
    assert matched(files, *both) == [both[1], both[0], both]


def test_two_folders_that_claim_one_recording_are_not_both_believed():
    files = dict.fromkeys(["KO/pup.txt", "WT/pup.txt"], LABELS)
    assert matched(files, "pup.wav") == [["pup.wav"], ["pup.wav"]]
    assert matched(files, "WT/pup.wav") == [["WT/pup.wav"], "WT/pup.wav"]


def test_a_workbook_may_have_a_sheet_for_each_recording():
    rows = [["start time", "end time"], [1, 2]]
    book = workbook(pup1=rows, pup2=rows, Sheet3=rows)
    assert matched({"pup1.xlsx": book}, "pup1.wav", "pup2.wav") == ["pup1.wav", "pup2.wav", []]


def test_a_deepsqueak_file_knows_its_recording(shared):
    content = (shared / "data/formats/deepsqueak/mouse_b.mat").read_bytes()
    name = "Example Mouse Recording.flac"
    assert matched({"b.mat": content}, name) == [name]
