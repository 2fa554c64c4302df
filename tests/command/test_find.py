import pytest

from webapp.batch.find import find_recordings


@pytest.fixture
def make(tmp_path):
    def make_files(*names, content=b""):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)

    return make_files


def names(*paths):
    return [file.name for file in find_recordings(paths).recordings]


def test_a_folder_is_searched_to_its_depth_in_natural_order(tmp_path, make):
    make("pup10.wav", "pup2.WAV", "Day 1/deep/pup1.flac")
    assert names(tmp_path) == ["Day 1/deep/pup1.flac", "pup2.WAV", "pup10.wav"]


def test_names_grow_only_where_they_would_clash(tmp_path, make):
    make("wt/p8/a.wav", "ko/p8/a.wav", "ko/p8/b.wav")
    given = tmp_path / "wt/p8/a.wav", tmp_path / "ko/p8"
    assert names(*given) == ["wt/p8/a.wav", "ko/p8/a.wav", "b.wav"]


def test_a_file_reached_twice_counts_once(tmp_path, make):
    make("day/a.wav")
    (tmp_path / "day/loop").symlink_to(tmp_path)
    assert names(tmp_path, tmp_path / "day/../day/a.wav") == ["day/a.wav"]


def test_audio_is_known_by_its_content_and_the_rest_is_skipped(tmp_path, make):
    make("T0001", "._T0001.wav", ".trash/old.wav", content=b"RIFF\0\0\0\0WAVE")
    make("notes.txt", content="pups".encode("utf-16"))
    found = find_recordings([tmp_path])
    assert [file.name for file in found.recordings] == ["T0001"]
    assert [path.name for path in found.skipped] == ["._T0001.wav", ".trash", "notes.txt"]
    assert not found.problems


def test_a_path_that_gives_nothing_is_a_problem(tmp_path):
    missing, empty = find_recordings([tmp_path / "typo.wav", tmp_path]).problems
    assert "typo.wav: No such file" in missing
    assert "holds no recordings" in empty
