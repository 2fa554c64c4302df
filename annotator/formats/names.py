"""Deciding which recording a table means by a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath, PureWindowsPath

_Parts = tuple[str, ...]
"""A path from its end: the file's name, its folder, that folder's folder..."""

# What programs and people add to a recording's name when they name its table.
_TABLE_ENDING = re.compile(
    r"(\.(table|band\.limited\.energy\.detector|birdnet)\b.*|\.selections"
    r"|[ _]\d{4}-\d\d-\d\d +\d\d?_\d\d [ap]m(_stats)?"
    r"|[ _.-](dat|stats|labels?|annotations?|calls|measurements?|selections?))$",
    re.I,
)


@dataclass(frozen=True)
class Matches:
    """What became of each name that a table gives."""

    found: dict[str, str] = field(default_factory=dict)
    """The recording that it means."""
    ambiguous: dict[str, list[str]] = field(default_factory=dict)
    """The recordings that it might mean."""
    unknown: list[str] = field(default_factory=list)


def match_names(written: Iterable[str], recordings: Mapping[str, str]) -> Matches:
    """Match names as `written` in a table to `recordings`, which maps names to whole paths.

    Case, the kind of slash, a missing extension and the folders of another computer don't matter.
    Among recordings of one file name, the one whose folders agree furthest is meant.
    """
    index = _Index(recordings)
    matches = Matches()
    claims: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(written):
        match index.candidates(name):
            case []:
                matches.unknown.append(name)
            case [recording]:
                claims[recording].append(name)
            case several:
                matches.ambiguous[name] = several
    for recording, names in claims.items():
        _settle(names, recording, _parts(recordings[recording]), matches)
    return matches


def match_beside(
    guesses: Mapping[str, tuple[str, Sequence[str]]], recordings: Mapping[str, str]
) -> Matches:
    """Match bare names, for which only the folder of their table can tell namesakes apart.

    Each key has a folder and the names to try. Tables often lie in a tree of their own, so folders
    may differ, unless they speak of different things, as `day1` and `day2` do.
    """
    index = _Index(recordings)
    matches = Matches()
    claims: dict[str, dict[str, _Parts]] = defaultdict(dict)
    for key, (folder, names) in guesses.items():
        folders = _parts(f"{folder}/_")[1:]
        match next(filter(None, (index.beside(name, set(folders)) for name in names)), []):
            case []:
                matches.unknown.append(key)
            case [recording]:
                claims[recording][key] = folders
            case several:
                matches.ambiguous[key] = several
    for recording, rivals in claims.items():
        own = set(_parts(recording)[1:])
        fits = {folders: len(own.intersection(folders)) for folders in rivals.values()}
        most = max(fits.values())
        best = [folders for folders, fit in fits.items() if fit == most]
        for key, folders in rivals.items():
            if best == [folders]:
                matches.found[key] = recording
            else:
                matches.ambiguous[key] = [recording]
    return matches


def audio_name(table: str) -> str:
    """`pup1` for `pup1.Table.1.selections.txt`. Only known endings go: `pup1_2` is no `pup1`."""
    return _TABLE_ENDING.sub("", PureWindowsPath(table).stem)


class _Index:
    def __init__(self, recordings: Mapping[str, str]) -> None:
        self._paths = {name: _parts(path) for name, path in recordings.items()}
        self._names = {name: _parts(name) for name in recordings}
        self._by_file: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_number: dict[str, list[str]] = defaultdict(list)
        self._folders = {folder for parts in self._names.values() for folder in parts[1:]}
        for name in recordings:
            for file in {self._paths[name][0], self._names[name][0]}:
                self._by_file[file].append(name)
                self._by_stem[stem := PurePosixPath(file).stem].append(name)
                if stem.isdecimal():  # Excel makes 7 of the name 007.
                    self._by_number[stem.lstrip("0")].append(name)

    def candidates(self, written: str) -> list[str]:
        if written in self._names:
            return [written]
        parts = _parts(written)
        fits = {
            name: _shared_folders(parts, self._paths[name])
            for name in self._named(parts[0])
            if _folders_agree(parts, self._names[name])
        }
        best = max(fits.values(), default=0)
        return [name for name, fit in fits.items() if fit == best]

    def beside(self, written: str, folders: set[str]) -> list[str]:
        fits = {}
        for name in self._named(_parts(written)[0]):
            own = set(self._names[name][1:])
            if not self._contradict(folders - own, own - folders):
                fits[name] = (len(own & folders), own <= folders, name == written)
        best = max(fits.values(), default=None)
        return [name for name, fit in fits.items() if fit == best]

    def _named(self, file: str) -> list[str]:
        return self._by_file.get(file) or self._by_stem.get(file) or self._by_number.get(file, [])

    def _contradict(self, of_table: set[str], of_recording: set[str]) -> bool:
        """Whether the table lies with other recordings, or in a folder with another number."""
        kinds = [{re.sub(r"\d+", "", name) for name in each} for each in (of_table, of_recording)]
        return bool(of_recording and (of_table & self._folders or kinds[0] & kinds[1]))


def _settle(names: list[str], recording: str, path: _Parts, matches: Matches) -> None:
    """A table that has both `day1/pup.wav` and `day2/pup.wav` means two files, given or not."""
    parts = {name: _parts(name) for name in names}
    for name, own in parts.items():
        rivals = [other for other in parts.values() if not _folders_agree(own, other)]
        best_rival = max((_shared_folders(rival, path) for rival in rivals), default=-1)
        fit = _shared_folders(own, path)
        if fit > best_rival:
            matches.found[name] = recording
        elif fit == best_rival:
            matches.ambiguous[name] = [recording]
        else:
            matches.unknown.append(name)


def _parts(path: str) -> _Parts:
    plain = unicodedata.normalize("NFC", path).casefold()  # macOS stores an umlaut as two letters.
    pieces = (piece.strip() for piece in re.split(r"[/\\]", plain))
    parts = [part for part in pieces if part not in ("", ".", "..")]
    return tuple(reversed(parts)) or ("",)


def _shared_folders(one: _Parts, other: _Parts) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(one[1:], other[1:], strict=False))))


def _folders_agree(one: _Parts, other: _Parts) -> bool:
    """Whether they name the same folders, as far as both name any."""
    return _shared_folders(one, other) == min(len(one), len(other)) - 1
