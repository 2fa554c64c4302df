"""Telling when two spellings are one label."""

import re
import unicodedata
from collections.abc import Iterable

_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_AS_WORD = {str(number): word for number, word in enumerate(_NUMBER_WORDS, start=1)}


def label_key(name: str) -> str:
    """What "Two-Syllable", "two_syllable" and "2 syllable" have in common."""
    plain = unicodedata.normalize("NFKC", name).casefold().strip()
    # Numbers are spelled out before the gaps close, so that "type 1-2" is not "type 12".
    spelled = re.sub(r"\d+", lambda digits: _NUMBER_AS_WORD.get(digits[0], f"({digits[0]})"), plain)
    # Only gaps within the name close: "A-" is not "A".
    return re.sub(r"(?<=.)[\s_\-\u2010-\u2015]+(?=.)", "", spelled)


def one_spelling(written: Iterable[str], *, known: Iterable[str] = ()) -> dict[str, str]:
    """For each name as written, the `known` name that it spells, or else its first spelling."""
    chosen = {label_key(name): name for name in known}
    return {name: chosen.setdefault(label_key(name), name) for name in dict.fromkeys(written)}
