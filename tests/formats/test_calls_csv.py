import csv
import math

import numpy as np
import pytest

from annotator.formats.calls_csv import call_columns, csv_lines
from annotator.formats.readers import read_file


def cell(column, value):
    (row,) = csv.DictReader(csv_lines([column, "other"], [{column: value}]))
    return row[column]


def test_no_calls_is_a_header_with_the_promised_columns_first():
    assert list(csv_lines(call_columns(["duration_ms"]), [])) == [
        "file,start_s,end_s,low_hz,high_hz,label,confidence,channel,duration_ms\r\n"
    ]


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        ("start_s", 36000.1234564, "36000.123456"),
        ("start_s", 0.00001, "0.00001"),
        ("low_hz", 50000.0, "50000"),
        ("low_hz", np.float64(50488.28125), "50488.3"),
        ("confidence", 0.987654, "0.9877"),
        ("peak_db", -40.5, "-40.5"),
        ("peak_db", -0.0000001, "0"),
        ("channel", 2, "2"),
    ],
)
def test_numbers_are_rounded_to_suit_their_unit(column, value, expected):
    assert cell(column, value) == expected


@pytest.mark.parametrize("value", [None, math.nan, math.inf])
def test_a_measurement_that_failed_is_blank(value):
    assert cell("peak_db", value) == ""


@pytest.mark.parametrize("text", ["=1+1", "+/- pup.wav", "-/- pup.wav", "@SUM(A1)", "\t=1+1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert cell("label", text) == f"'{text}"


@pytest.mark.parametrize("name", ["+-pup.wav", "'tis.wav", 'a, "b".wav', "幼鼠 一号.wav"])
def test_a_result_can_be_read_back_as_segments(name):
    lines = csv_lines(call_columns([]), [{"file": name, "start_s": 1.25, "end_s": 1.5}])
    (segment,) = read_file("".join(lines).encode())[0].boxes
    assert (segment.file, segment.start_s, segment.end_s) == (name, 1.25, 1.5)
