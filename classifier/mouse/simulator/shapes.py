"""The frequency contours of the ten call types, in kHz and milliseconds.

Neighbouring types overlap a little past their definitions, so that a model learns to give a call
between two of them the nearer one, with less confidence.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from classifier.arrays import Floats
from classifier.mouse.simulator.chance import happens, log_uniform, wander

STEP_MS = 0.25
LOWEST_KHZ, HIGHEST_KHZ = 33.0, 118.0


@dataclass(frozen=True)
class Part:
    """One unbroken whistle of a call, with a frequency every STEP_MS."""

    khz: Floats
    start_ms: float = 0.0
    gain_db: float = 0.0

    @property
    def duration_ms(self) -> float:
        return len(self.khz) * STEP_MS

    @property
    def end_ms(self) -> float:
        return self.start_ms + self.duration_ms


def draw_shape(rng: Generator, label: str) -> list[Part]:
    """A random call of one type, inside the range that mice use."""
    while True:
        parts = _SHAPES[label](rng)
        if all(part.khz.min() > LOWEST_KHZ and part.khz.max() < HIGHEST_KHZ for part in parts):
            return parts


def draw_straight(rng: Generator) -> tuple[str, list[Part]]:
    """A perfectly level or straight whistle with its type, as a loudspeaker would play it."""
    duration_ms = log_uniform(rng, 3, 320)
    change_khz = 0 if happens(rng, 0.6) else rng.uniform(-1, 1) * min(2 * duration_ms, 35)
    khz = np.linspace(-0.5, 0.5, round(duration_ms / STEP_MS)) * change_khz
    khz += rng.uniform(LOWEST_KHZ + khz.max(), HIGHEST_KHZ - khz.max())
    if duration_ms < rng.uniform(5, 9):
        return "short", [Part(khz)]
    if abs(change_khz) < rng.uniform(4, 8):
        return "flat", [Part(khz)]
    return "upward" if change_khz > 0 else "downward", [Part(khz)]


def _curve(rng: Generator, duration_ms: float, legs_khz: Sequence[float]) -> Floats:
    """A contour that moves by each leg in turn, at an uneven pace, and is centred on 0."""
    count = max(round(duration_ms / STEP_MS), 4)
    shares = rng.dirichlet(2 + np.sqrt(np.abs(legs_khz)))
    if len(shares) > 1 and duration_ms > 30 and happens(rng, 0.15):  # A pup's quick first hook.
        shares[0] *= 0.25
        shares /= shares.sum()
    pace = np.exp(rng.uniform(0, 0.8) * wander(rng, count, step=count / rng.uniform(2, 8)))
    position = np.interp(
        (np.cumsum(pace) - pace[0]) / (pace.sum() - pace[0]),
        np.append(0, np.cumsum(shares)),
        np.arange(len(legs_khz) + 1),
    )
    leg = np.minimum(position.astype(int), len(legs_khz) - 1)
    along = position - leg
    eased = (1 - np.cos(np.pi * along)) / 2
    if len(legs_khz) > 1 or happens(rng, 0.3):  # Most calls start and end while still moving.
        eased = np.where(leg == 0, np.sin(np.pi / 2 * along), eased)
    if happens(rng, 0.5):
        eased = np.where(leg == len(legs_khz) - 1, 1 - np.cos(np.pi / 2 * along), eased)
    along += (eased - along) * rng.uniform(0.3, 1)
    khz = np.append(0, np.cumsum(legs_khz))[leg] + np.asarray(legs_khz)[leg] * along
    roughness = log_uniform(rng, 0.03, 1.1)
    khz += roughness * wander(rng, count, step=log_uniform(rng, 0.6, 8) / STEP_MS)
    centred: Floats = khz - (khz.max() + khz.min()) / 2
    return centred


def _whistle(rng: Generator, duration_ms: float, legs_khz: Sequence[float]) -> list[Part]:
    return [Part(_curve(rng, duration_ms, legs_khz) + rng.triangular(35, 68, 112))]


def _level_leg(rng: Generator, probability: float) -> list[float]:
    return [rng.uniform(-1.5, 1.5)] if happens(rng, probability) else []


def _short(rng: Generator) -> list[Part]:
    return _whistle(rng, rng.triangular(2.5, 4.5, 10), [rng.normal(0, 4)])


def _flat(rng: Generator) -> list[Part]:
    bulge = rng.normal(0, 1.3)
    drift = rng.triangular(-6.5, 0, 6.5)
    return _whistle(rng, log_uniform(rng, 8, 170), [drift / 2 + bulge, drift / 2 - bulge])


def _sweep(rng: Generator, sign: int) -> list[Part]:
    span = rng.uniform(5.5, 14) if happens(rng, 0.35) else rng.triangular(12, 18, 48)
    legs = [span]
    if happens(rng, 0.3):  # A ledge half way.
        first = rng.uniform(0.2, 0.7) * span
        legs = [first, rng.uniform(-1.5, 1.5), span - first]
    if happens(rng, 0.25):  # A first dip, which for a fall would make a chevron sooner.
        legs.insert(0, -rng.uniform(0, min(span * 0.4, 11 if sign > 0 else 8)))
    if happens(rng, 0.35):
        legs.append(-rng.uniform(0, min(span * 0.3, 5.5 if sign > 0 else 8)))
    legs += _level_leg(rng, 0.35)
    duration_ms = log_uniform(rng, 7 + 3 * len(legs), 110)
    return _whistle(rng, duration_ms, [sign * leg for leg in legs])


def _chevron(rng: Generator) -> list[Part]:
    rise, fall = rng.triangular(7.5, 15, 38), log_uniform(rng, 5.5, 32)
    legs = [rise, *_level_leg(rng, 0.3), -fall]
    if happens(rng, 0.45):
        legs.append(rng.uniform(-3, 3.5))
    return _whistle(rng, log_uniform(rng, 18, 160), legs)


def _complex(rng: Generator) -> list[Part]:
    if happens(rng, 0.08):  # A deep U has no type of its own, and is nearest to this one.
        depth = rng.uniform(10, 25)
        return _whistle(rng, log_uniform(rng, 25, 120), [-depth, depth + rng.uniform(-5, 5)])
    count = rng.choice([3, 4, 5, 6], p=[0.4, 0.35, 0.15, 0.1])
    sign = 1 if happens(rng, 0.7) else -1
    sizes = [rng.uniform(6, 28), *(log_uniform(rng, 5.5, 22) for _ in range(count - 1))]
    legs = [sign * (-1) ** at * size for at, size in enumerate(sizes)] + _level_leg(rng, 0.2)
    return _whistle(rng, count * log_uniform(rng, 9, 48), legs)


def _then(rng: Generator, before: Part, jump_khz: float, curve: Floats) -> Part:
    """The part that follows a jump in frequency."""
    gap_ms = rng.uniform(2, 9) if happens(rng, 0.12) else rng.uniform(-1.2, 1)
    khz = curve - curve[0] + before.khz[-1] + jump_khz
    return Part(khz, before.end_ms + gap_ms, rng.normal(-2, 5))


def _two_syllable(rng: Generator) -> list[Part]:
    first_leg = rng.uniform(-4, 5) if happens(rng, 0.85) else rng.uniform(5, 15)
    legs = [first_leg, rng.triangular(-22, -3, 3)]
    main = Part(_curve(rng, log_uniform(rng, 14, 90), legs) + rng.triangular(42, 63, 88))
    duration_ms = max(min(main.duration_ms * rng.uniform(0.15, 1.2), 42), 4)
    curve = _curve(rng, duration_ms, [rng.triangular(-18, -5, 7)])
    if duration_ms > 12 and happens(rng, 0.3):  # Pups' high parts often slip down once.
        curve[int(len(curve) * rng.uniform(0.2, 0.5)) :] -= rng.uniform(2, 6.5)
    return [main, _then(rng, main, rng.uniform(10, 45), curve)]


def _frequency_steps(rng: Generator) -> list[Part]:
    def piece(shortest_ms: float, longest_ms: float) -> Floats:
        duration_ms = log_uniform(rng, shortest_ms, longest_ms)
        return _curve(rng, duration_ms, rng.normal(0, 1.5 + duration_ms / 9, 2).tolist())

    count = rng.choice([2, 3, 4, 5], p=[0.25, 0.5, 0.17, 0.08])
    sign = 1 if happens(rng, 0.3 if count == 2 else 0.55) else -1
    if count == 2 and sign > 0:  # Unlike two syllables, the high part is the main one.
        pieces = [piece(4, 18), piece(24, 70)]
    else:
        pieces = [piece(4, 55) for _ in range(count)]
    parts = [Part(pieces[0] + rng.uniform(42, 100))]
    for curve in pieces[1:]:
        parts.append(_then(rng, parts[-1], sign * rng.uniform(8, 42), curve))
        sign = -sign if happens(rng, 0.8) else sign
    return parts


def _harmonics(rng: Generator) -> list[Part]:
    shape = (_complex, _complex, _chevron, _flat, _frequency_steps)[rng.integers(5)]
    parts = shape(rng)
    while (main := max(parts, key=lambda part: part.duration_ms)).duration_ms < 22:
        parts = shape(rng)
    length = int(len(main.khz) * min(rng.uniform(0.35, 1.3), 1))
    first = rng.integers(len(main.khz) - length + 1)
    base = main.khz[first : first + length]
    side_khz = rng.uniform(9, 28)
    families = [[0.5], [0.5, 1.5], [1.5], [2.0], [2.0], [2.0, 3.0], [2 / 3, 4 / 3], [1.5, 2.0]]
    if happens(rng, 0.2):
        extras = [base - side_khz, base + side_khz]
    else:
        extras = [base * ratio for ratio in families[rng.integers(len(families))]]
    # All but the first may be out of range; if it is too, the call is drawn again.
    extras[1:] = [khz for khz in extras[1:] if khz.max() < HIGHEST_KHZ]
    start_ms = main.start_ms + first * STEP_MS
    loudest_db = 14 if extras[0].mean() < 0.6 * base.mean() else 2  # A subharmonic may take over.
    gains_db = main.gain_db + rng.uniform(-13, loudest_db, len(extras))
    return parts + [Part(khz, start_ms, gain) for khz, gain in zip(extras, gains_db, strict=True)]


def _composite(rng: Generator) -> list[Part]:
    duration_ms = log_uniform(rng, 18, 120)
    (main,) = _whistle(rng, duration_ms, rng.normal(0, 7, 2).tolist())
    other = _curve(rng, duration_ms * rng.uniform(0.55, 1), rng.normal(0, 7, 2).tolist())
    other += main.khz.mean() + rng.choice([-1, 1]) * rng.uniform(12, 45)
    second = Part(other, gain_db=rng.uniform(-10, 2))
    return [main, replace(second, start_ms=rng.random() * (main.end_ms - second.duration_ms))]


_SHAPES: dict[str, Callable[[Generator], list[Part]]] = {
    "complex": _complex,
    "harmonics": _harmonics,
    "two_syllable": _two_syllable,
    "upward": lambda rng: _sweep(rng, 1),
    "downward": lambda rng: _sweep(rng, -1),
    "chevron": _chevron,
    "short": _short,
    "composite": _composite,
    "frequency_steps": _frequency_steps,
    "flat": _flat,
}
