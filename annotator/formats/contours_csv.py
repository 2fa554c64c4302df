"""The CSV of frequency contours in long form. It joins to the calls on `file` and `start_s`."""

from collections.abc import Iterator, Mapping

from classifier.calls import Contour

_OF_THE_CALL = ("file", "start_s", "channel")
_OF_THE_POINT = ("time_s", "frequency_hz", "amplitude_db")
CONTOUR_COLUMNS = (*_OF_THE_CALL, *_OF_THE_POINT)


def contour_rows(call_row: Mapping[str, object], contour: Contour) -> Iterator[dict[str, object]]:
    call = {name: call_row[name] for name in _OF_THE_CALL}
    for point in zip(*(getattr(contour, name).tolist() for name in _OF_THE_POINT), strict=True):
        yield call | dict(zip(_OF_THE_POINT, point, strict=True))
