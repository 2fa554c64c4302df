"""Deciding which recording a table means by a name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath

_Parts = tuple[str, ...]
"""A path from its end: the file's name, its folder, that folder's folder..."""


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


class _Index:
    def __init__(self, recordings: Mapping[str, str]) -> None:
        self._paths = {name: _parts(path) for name, path in recordings.items()}
        self._names = {name: _parts(name) for name in recordings}
        self._by_file: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name, (file, *_) in self._paths.items():
            self._by_file[file].append(name)
            self._by_stem[PurePosixPath(file).stem].append(name)

    def candidates(self, written: str) -> list[str]:
        if written in self._names:
            return [written]
        parts = _parts(written)
        fits = {
            name: _shared_folders(parts, self._paths[name])
            for name in self._by_file.get(parts[0]) or self._by_stem.get(parts[0], [])
            if _folders_agree(parts, self._names[name])
        }
        best = max(fits.values(), default=0)
        return [name for name, fit in fits.items() if fit == best]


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
