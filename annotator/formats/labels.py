"""Telling when two spellings are one label."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_NO_CALL = ("noise", "rejected", "reject", "none", "no call", "not a call", "no frogs")
_SHORTEST_WORD = 6  # What is shorter may be the code of a species.
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_AS_WORD = {str(number): word for number, word in enumerate(_NUMBER_WORDS, start=1)}


@lru_cache(maxsize=4096)
def label_key(name: str) -> str:
    """What "Two-Syllable", "two_syllable" and "2 syllable" have in common."""
    plain = unicodedata.normalize("NFKC", name).casefold().strip()
    plain = re.sub(r"(?<=\w)\.$", "", plain)
    # Numbers are spelled out before the gaps close, so that "type 1-2" is not "type 12".
    spelled = re.sub(r"\d+", lambda digits: _NUMBER_AS_WORD.get(digits[0], f"({digits[0]})"), plain)
    # Only gaps within the name close: "A-" is not "A".
    return re.sub(r"(?<=.)[\s_\-\u2010-\u2015]+(?=.)", "", spelled)


def means_no_call(name: str) -> bool:
    return label_key(name) in map(label_key, _NO_CALL)


def one_spelling(written: Iterable[str], *, known: Iterable[str] = ()) -> dict[str, str]:
    """For each name as written, the `known` name that it spells, or else its first spelling."""
    chosen = {label_key(name): name for name in known}
    # "Harmonic" is "harmonics", and "two syllables" is "two_syllable".
    for key, name in list(chosen.items()):
        if len(key) >= _SHORTEST_WORD:
            chosen.setdefault(key.removesuffix("s") if key.endswith("s") else f"{key}s", name)
    return {name: chosen.setdefault(label_key(name), name) for name in dict.fromkeys(written)}
