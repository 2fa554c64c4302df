"""Expected values come from SciPy's own tests and from textbook formulas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotator.results.comparison import Design, Observation, compare
from annotator.results.robust import Contrast, holm
from annotator.results.shares import Share, precision_curve, threshold
from benchmarks.statistics import Study, outcomes

pytestmark = pytest.mark.results

WILD, KNOCKOUT = [12.0, 15, 11, 19, 14, 16], [9.0, 13, 6, 10, 12, 7]


def one(observations, values):
    return compare(observations, np.array(values, float)[:, None])[0]


def assert_matches(found, expected):
    assert (found.df, found.p) == pytest.approx((expected.df, expected.pvalue))
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()))


def test_unrelated_animals_give_students_test_and_hedges_g():
    found = one([Observation(pup, pup >= 6) for pup in range(12)], WILD + KNOCKOUT)
    assert_matches(found.estimate, stats.ttest_ind(KNOCKOUT, WILD))
    spread = np.sqrt((8.3 + 7.5) / 2)
    assert found.hedges_g == pytest.approx(-5 / spread * (1 - 3 / 39))


def test_measuring_each_animal_at_three_ages_does_not_triple_the_animals():
    values = np.array(WILD + KNOCKOUT)[:, None] + np.random.default_rng(0).normal(size=(12, 3))
    rows = [Observation(pup, pup >= 6, age) for pup in range(12) for age in range(3)]
    found = one(rows, np.ravel(values + np.array([0, 40, 10])))
    means = values.mean(axis=1)
    assert_matches(found.estimate, stats.ttest_ind(means[6:], means[:6]))


def test_whole_litters_of_one_genotype_are_compared_as_litters():
    found = one([Observation(pup, pup >= 6, None, pup // 2) for pup in range(12)], WILD + KNOCKOUT)
    assert found.design == Design.BETWEEN_LITTERS
    assert_matches(found.estimate, stats.ttest_ind([11, 8, 9.5], [13.5, 15, 15]))


@pytest.mark.parametrize(
    ("animal", "design"), [(6, Design.WITHIN_ANIMALS), (12, Design.WITHIN_LITTERS)]
)
def test_an_animal_or_a_litter_in_both_groups_gives_the_paired_test(animal, design):
    rows = [Observation(row % animal, row >= 6, None, row % 6) for row in range(12)]
    found = one(rows, WILD + KNOCKOUT)
    assert found.design == design
    assert_matches(found.estimate, stats.ttest_rel(KNOCKOUT, WILD))


def test_an_uneven_design_matches_the_formulas_written_out_in_full():
    rng = np.random.default_rng(3)
    cluster, block, values = rng.integers(7, size=30), rng.integers(3, size=30), rng.normal(size=30)
    design = np.column_stack([cluster < 3, np.eye(3)[block]])
    solver = np.linalg.pinv(design)
    maker = np.eye(30) - design @ solver
    scores = []
    for rows in (cluster == each for each in set(cluster)):
        eigenvalues, vectors = np.linalg.eigh(maker[rows][:, rows])
        scores.append(maker[:, rows] @ vectors / eigenvalues**0.5 @ vectors.T @ solver[0, rows])
    spectrum = np.linalg.eigvalsh(np.inner(scores, scores))
    df = spectrum.sum() ** 2 / (spectrum**2).sum()
    t = solver[0] @ values / np.linalg.norm(np.dot(scores, values))
    found = Contrast(cluster < 3, blocks=block, clusters=cluster).estimate(values)
    assert (found.df, found.p) == pytest.approx((df, 2 * stats.t.sf(abs(t), df)))


@pytest.mark.parametrize(
    ("rows", "values", "words"),
    [
        ([Observation(pup % 4, pup % 2, pup // 4) for pup in range(12)], range(12), "Too few"),
        ([Observation(pup, pup > 5, None, pup > 5) for pup in range(12)], range(12), "single"),
        ([Observation(pup, pup > 5, pup > 5) for pup in range(12)], range(12), "other column"),
        ([Observation(pup, pup > 5) for pup in range(12)], [0] * 12, "vary too little"),
        ([Observation(pup, pup > 2) for pup in range(6)], [1, 2, np.nan, 4, 5, 7], "Too few"),
    ],
)
def test_what_cannot_be_compared_gets_a_statement_and_no_p_value(rows, values, words):
    found = one(rows, list(values))
    assert found.estimate is None
    assert words in found.statement


@given(st.lists(st.tuples(*[st.integers(0, top) for top in (11, 1, 2, 9)]), max_size=40))
def test_any_design_gives_a_statement_or_a_proper_estimate(drawn):
    rows = [Observation(pup, bool(group), age, pup % 5 or None) for pup, group, age, _ in drawn]
    found = one(rows, [row[3] for row in drawn])
    if estimate := found.estimate:
        assert estimate.low < estimate.difference < estimate.high
        assert 0 <= estimate.p <= 1 <= estimate.df < len(rows)
    assert bool(found.statement) != bool(estimate)


def test_holms_correction_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.7, 0.03, 0.6]) == pytest.approx([0.12, 0.05, 1, 0.12, 1])


@pytest.mark.parametrize("layout", ["within", "between"])
@pytest.mark.parametrize(("pups", "litters"), [(79, 12), (16, 4)])
def test_simulated_studies_hold_their_level_and_recover_an_effect(pups, litters, layout):
    found = outcomes(Study(pups, litters, 3, layout), designs=12, seed=1)
    assert 0.023 < found["false"] < 0.077  # Three standard errors, for 600 studies.
    assert found["false types"] < 0.077
    assert found["recovered"] == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("share", [Share(0, 5), Share(17, 20), Share(8, 8)])
def test_a_shares_interval_is_wilsons(share):
    expected = stats.binomtest(*share).proportion_ci(method="wilson")
    assert share.interval == pytest.approx(tuple(expected), abs=1e-6)


def test_the_threshold_finds_the_most_at_the_wanted_precision_and_never_splits_a_tie():
    clips = [(0.9, True)] * 9 + [(0.8, False), (0.7, True), (0.6, True), *[(0.6, False)] * 3]
    curve = precision_curve(clips)
    assert threshold(curve, 0.9) == (0.7, (10, 11), (10, 11))
    assert threshold(curve, 0.7).score == 0.6
    assert threshold(curve, 0.95) is None  # Nine clips are too few.


@pytest.mark.parametrize(("present", "expected"), [(20, 0.9), (9, 0.4)])
def test_of_thresholds_that_find_as_many_the_highest_with_ten_clips_is_picked(present, expected):
    curve = precision_curve([(0.9, True)] * present + [(0.4, False), (0.2, False)])
    assert threshold(curve, 0.8).score == expected
