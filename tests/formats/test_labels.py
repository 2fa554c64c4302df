import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.calls_csv import csv_lines
from annotator.formats.folder import read_folder
from annotator.formats.labels import label_key
from annotator.formats.readers import read_file
from classifier.calls import Segment
from classifier.errors import TableError
from classifier.profiles import get_profile
from webapp.batch.label_rows import label_rows

pytestmark = pytest.mark.formats

CALLS = "file,start_s,end_s,label"


def read(text, profile):
    folder = read_folder({"t.csv": text.encode}, tags_clips=profile == "frog", max_rows=100)
    for fault in (folder.faults | folder.others).values():
        raise TableError(fault)
    rows, notes = label_rows({"all": folder.parts}, get_profile(profile), every_call=False)
    return rows["all"], " ".join([*notes, *folder.parts[0].reading.notes])


def labels_in(text, profile):
    return [row.labels for row in read(text, profile)[0]]


@pytest.mark.parametrize(
    "name", ["Two-Syllable", "two syllable", "2 syllable", "TwoSyllable", "two syllables."]
)
def test_any_spelling_of_a_call_type_is_the_profiles_own(name):
    rows, notes = read(f"{CALLS}\na,1,2,{name}", "mouse")
    assert rows[0].labels == ("two_syllable",)
    assert f"“{name}” as two_syllable" in notes


def test_a_labs_own_label_keeps_its_first_spelling():
    text = f"{CALLS}\na,1,2,Step Up\na,3,4,step-up\na,5,6,a;b"
    assert labels_in(text, "mouse") == [("Step Up",), ("Step Up",), ("a;b",)]


@pytest.mark.parametrize(
    "names", [("type 1-2", "type 12"), ("A", "A-", "A+"), ("蛙", "蟾"), ("-", "--")]
)
def test_different_labels_stay_different(names):
    assert len({label_key(name) for name in names}) == len(names)


def test_rejected_boxes_are_no_calls_and_proposals_and_blanks_are_left_out():
    rows, notes = read(
        f"{CALLS},status\na,1,2,flat,confirmed\na,3,4,flat,Rejected\na,5,6,Noise,\n"
        "a,7,8,flat,proposed\na,9,10,,\n",
        "mouse",
    )
    assert [(row.row.start_s, row.labels) for row in rows] == [(1, ("flat",)), (3, ()), (5, ())]
    assert "1 of the rows: nobody has confirmed" in notes
    assert "1 of the rows: they have no label" in notes


def test_an_exported_call_keeps_its_box_and_only_the_users_columns_are_metadata():
    (row,), notes = read(
        f"{CALLS},low_hz,high_hz,channel,confidence,duration_ms,Animal\na,1,2,flat,4e4,5e4,2,0.9,1,p1",
        "mouse",
    )
    assert (row.row.segment_at(1), row.metadata) == (
        Segment(1, 2, 40_000, 50_000, 2),
        {"Animal": "p1"},
    )
    assert "model's result" in notes


@pytest.mark.parametrize(
    "text",
    [
        "file,labels\na,Toad;Peeper\nb,\n",
        "file,labels\na, Toad ; Peeper ;\nb\n",
        'file;labels\na;"Toad;Peeper"\nb;\n',
        "file;labels\na;Toad;Peeper\nb;no frogs\n",
        "file;labels;;\na;Toad;Peeper;\nb;;;\n",
        "Label\tFile\nToad;Peeper\ta\nNone\tb\n",
    ],
)
def test_a_list_of_species_reads_the_same_however_it_was_saved(text):
    rows, _ = read(text, "frog")
    found = [(row.row.file, row.row.segment, row.labels) for row in rows]
    assert found == [("a", None, ("Toad", "Peeper")), ("b", None, ())]


def test_an_exported_clip_counts_only_if_every_species_in_it_is_confirmed():
    rows, notes = read(
        "file,start_s,end_s,label,score,present,confirmed\n"
        "a,0,10,Toad,0.1,1,1\na,0,10,Peeper,0.9,0,1\n"
        "a,10,20,Toad,0.9,1,1\na,10,20,Peeper,0.9,1,0\n"
        "a,20,30,Toad,,,0\na,20,30,Peeper,,,0\n",
        "frog",
    )
    assert [(row.row.segment.start_s, row.labels) for row in rows] == [(0, ("Toad",)), (0, ())]
    assert "Left out 4 of the rows" in notes


def test_a_box_is_not_taken_for_a_whole_clip():
    rows, notes = read(f"{CALLS},low_hz,high_hz\na,1,2,Toad,500,900", "frog")
    assert not rows
    assert "box around one call" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,species\na,Toad", "no column is named labels"),
        ("file;labels;site\na;Toad;Peeper;pond", "Line 2 has more cells"),
        ('file,labels\na,Toad\nb,Peeper\nc,"Toad, Peeper"', "several labels"),
        ("file,start_s,end_s,labels\na,0,,Toad", "Line 2: there is no end_s"),
        ("file,labels,present\na,Toad,maybe", "Line 2: present is 'maybe'"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(text, message):
    with pytest.raises(TableError, match=message):
        read(text, "frog")


@given(st.text("'=+-@,;\" aü小", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_any_text_that_is_written_is_read_back(text):
    row = {"file": text, "start_s": 1, "end_s": 2, "label": text}
    (box,) = read_file("".join(csv_lines(list(row), [row])).encode("utf-8-sig"))[0].boxes
    assert (box.file, box.label) == (text, text)
