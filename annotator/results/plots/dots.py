"""A point for each animal, and a bar at each group's mean."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from annotator.results.plots.canvas import INK, Canvas, Scale, color_of, shortened, text_width

_LEFT = 58
_HEIGHT = 210
_GOLDEN = 0.618034  # Steps of this spread any number of points evenly.


class Dot(NamedTuple):
    category: str
    series: str
    value: float
    name: str
    link: str


def dot_plot(
    title: str,
    panels: dict[str, list[Dot]],
    *,
    categories: Sequence[str],
    series: Sequence[str],
    least_width: int,
) -> str:
    """Panels stand one above another, on one scale. `title` names the upright axis."""
    canvas = Canvas(title, max(least_width, _LEFT + len(categories) * (16 * len(series) + 12)))
    slot = (canvas.width - _LEFT - 8) / len(categories)
    lane = 0.84 * slot / len(series)
    values = [dot.value for dots in panels.values() for dot in dots] or [0]
    low, high = min(values), max(values)
    low = 0 if 0 <= low <= high / 2 else low
    crowded = text_width(*categories) > slot
    top = 10 + (canvas.legend(_LEFT, 10, series) if len(series) > 1 else 0)
    for heading, dots in panels.items():
        if heading:
            canvas.heading(_LEFT, top + 4, heading)
            top += 20
        scale = Scale(low, high, top + _HEIGHT, top)
        scale.draw_upright(canvas, _LEFT, canvas.width - 8, title)
        groups: dict[tuple[str, str], list[Dot]] = defaultdict(list)
        for dot in dots:
            groups[dot.category, dot.series].append(dot)
        for column, category in enumerate(categories):
            middle = _LEFT + slot * (column + 0.5)
            anchor, turn = ("end", -45) if crowded else ("middle", 0)
            canvas.text(middle, top + _HEIGHT + 16, shortened(category), anchor, turn=turn)
            for index, name in enumerate(series):
                x = middle + lane * (index - (len(series) - 1) / 2)
                _draw_group(canvas, groups[category, name], x, lane, scale, color_of(index))
        top += _HEIGHT + 32 + crowded * 0.72 * text_width(*categories)
    return canvas.svg(top)


def _draw_group(
    canvas: Canvas, dots: Sequence[Dot], x: float, lane: float, scale: Scale, color: str
) -> None:
    if not dots:
        return
    width = min(0.7 * lane, 64)
    mean = scale(fmean(dot.value for dot in dots))
    canvas.line([(x - width / 2, mean), (x + width / 2, mean)], INK, 2)
    for index, dot in enumerate(dots):
        aside = 0.8 * width * ((0.5 + index * _GOLDEN) % 1 - 0.5)
        with canvas.link(dot.link, f"{dot.name}: {dot.value:,.4g}"):
            canvas.dot(x + aside, scale(dot.value), color, 4 if len(dots) < 50 else 2.5)
