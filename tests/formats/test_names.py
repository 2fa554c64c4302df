import pytest

from annotator.formats.names import match_names

RECORDINGS = {
    name: f"/lab/study/{name}"
    for name in ["pup1.wav", "pup10.wav", "Mäuse.WAV", "day1/a.wav", "day2/a.wav", "day1/b.1.wav"]
}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("pup1.wav", "pup1.wav"),
        ("PUP10.WAV", "pup10.wav"),
        ("pup1", "pup1.wav"),
        ("b.1", "day1/b.1.wav"),
        ("ma\N{COMBINING DIAERESIS}use.wav", "Mäuse.WAV"),
        (r"D:\Recordings\pup1.wav", "pup1.wav"),
        (r"D:\Recordings\Day2\a.wav", "day2/a.wav"),
        ("./day1/a", "day1/a.wav"),
    ],
)
def test_a_name_finds_its_recording(written, meant):
    assert match_names([written], RECORDINGS).found == {written: meant}


@pytest.mark.parametrize("written", ["pup", "pup100.wav", "pup1.flac", "day2/b.1.wav", "/"])
def test_a_near_miss_is_unknown(written):
    assert match_names([written], RECORDINGS).unknown == [written]


def test_one_name_in_two_folders_is_ambiguous():
    assert match_names(["a.wav"], RECORDINGS).ambiguous == {"a.wav": ["day1/a.wav", "day2/a.wav"]}


def test_the_name_that_a_result_gives_always_finds_its_recording():
    recordings = {name: f"/lab/{name}" for name in ["a.wav", "A.wav", "old/a.wav"]}
    assert match_names(recordings, recordings).found == {name: name for name in recordings}


def test_rows_for_a_namesake_that_was_not_given_go_nowhere():
    matches = match_names(["day1/a.wav", "day2/a.wav"], {"a.wav": "/lab/day2/a.wav"})
    assert (matches.found, matches.unknown) == ({"day2/a.wav": "a.wav"}, ["day1/a.wav"])


def test_namesakes_that_fit_equally_are_ambiguous():
    matches = match_names(["day1/a.wav", "day2/a.wav"], {"a.wav": "/lab/a.wav"})
    assert (matches.found, list(matches.ambiguous)) == ({}, ["day1/a.wav", "day2/a.wav"])
