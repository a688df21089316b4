from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from snplearn.core.errors import InputError
from snplearn.traits import splits
from snplearn.traits.roles import DROPPED_COHORT, FIT, RELATED_TO_TEST, TEST, VALIDATION
from snplearn.traits.splits import draw_splits
from support import DEFAULTS, changed

COHORTS = {"a": (300, 200), "b": (100, 250), "tiny": (8, 8), "lopsided": (90, 10)}


@pytest.fixture
def people():
    rows = [(c, s) for c, counts in COHORTS.items() for s, n in enumerate(counts) for _ in range(n)]
    table = pd.DataFrame(rows, columns=["cohort", "status"])
    return table.assign(sample=[f"p{number}" for number in table.index])


def related(pairs, kinship=0.25):
    rows = [(f"p{first}", f"p{second}") for first, second in pairs]
    return pd.DataFrame(rows, columns=["sample", "other_sample"], dtype="str").assign(
        kinship=kinship
    )


def draw(people, pairs=(), fixed=None, seed=1, **settings):
    pairs = pairs if isinstance(pairs, pd.DataFrame) else related(pairs)
    return draw_splits(
        people, pairs, changed(DEFAULTS.splits, **{"balance": True} | settings), seed, fixed
    )


def test_training_is_balanced_and_test_is_stratified(people):
    for role_of in draw(people):
        assert (role_of[people["cohort"].isin(["tiny", "lopsided"])] == DROPPED_COHORT).all()
        for role in (FIT, VALIDATION):
            assert (people[role_of == role].groupby("cohort")["status"].mean() == 0.5).all()
        tested = people[role_of == TEST].groupby(["cohort", "status"]).size()
        assert tested.tolist() == [90, 60, 30, 75]
        assert np.sum(role_of == VALIDATION) / np.sum(role_of <= VALIDATION) == pytest.approx(
            0.15, abs=0.01
        )


@pytest.mark.parametrize("balance", [True, False])
def test_sizes_are_met_exactly(people, balance):
    roles = draw(people, train_size=300, test_size=151, balance=balance)
    assert ((roles <= VALIDATION).sum(axis=1) == 300).all()
    assert ((roles == TEST).sum(axis=1) == 151).all()


def test_relatives_share_a_side_and_are_tested_as_often_as_others(people, rng):
    first, second = rng.permutation(850)[:300].reshape(2, -1)
    roles = draw(people, zip(first, second, strict=True), count=30)
    both_used = (roles[:, first] <= TEST) & (roles[:, second] <= TEST)
    assert (roles[:, first] == roles[:, second])[both_used].all()
    assert np.mean(roles[:, first] == TEST) == pytest.approx(0.3, abs=0.02)


def test_splits_depend_on_the_seed_but_not_on_order_or_count(people):
    roles = draw(people)
    assert not np.array_equal(roles[0], roles[1])
    assert not np.array_equal(roles, draw(people, seed=2))
    np.testing.assert_array_equal(draw(people[::-1])[:, ::-1], roles)
    np.testing.assert_array_equal(draw(people, count=2), roles[:2])


def test_whole_cohorts_are_held_out_without_their_relatives(people):
    roles = draw(people, [(0, 600)], by="cohort")
    assert [set(people["cohort"][role_of == TEST]) for role_of in roles] == [{"a"}, {"b"}]
    assert roles[0, 600] == roles[1, 0] == RELATED_TO_TEST


def test_a_fixed_split_ignores_the_status_of_test_people(people, rng):
    fixed = np.where(np.arange(len(people)) % 2, TEST, FIT)
    roles = draw(people, [(0, 1)], fixed)
    assert roles[0, 0] == RELATED_TO_TEST
    people.loc[fixed == TEST, "status"] = rng.integers(2, size=np.sum(fixed == TEST))
    np.testing.assert_array_equal(draw(people, [(0, 1)], fixed), roles)


def test_a_huge_family_gives_the_smallest_threshold_that_works(people):
    chain = [(person, person + 1) for person in range(800)]
    pairs = related(chain, np.where(np.arange(800) % 4, 0.26, 0.134))
    with pytest.raises(InputError, match=r"holds 801 .*max_kinship that works is 0\.14\."):
        draw(people, pairs, max_kinship=0.0884)


def test_by_default_a_huge_family_is_cut_at_its_weakest_links(people, rng):
    chain = rng.permutation(800)
    pairs = related(pairwise(chain), np.where(np.arange(1, 800) % 4, 0.26, 0.134))
    roles = draw(people, pairs, balance=False)
    assert (roles <= TEST).all()
    np.testing.assert_allclose(np.mean(roles == TEST, axis=1), 0.3, atol=0.06)
    assert "kinship of 0.13" in splits.relatives_across(people, pairs, roles)
    assert splits.relatives_across(people, pairs[:3], draw(people, pairs[:3])) == ""


def test_by_default_everyone_is_used_unless_no_cohort_has_both_classes(people):
    assert (draw_splits(people, related([]), DEFAULTS.splits, 1) <= TEST).all()
    with pytest.raises(InputError, match=r"No cohort has both.*1: 468 cases and 0 controls"):
        draw(people.assign(cohort=people["status"]), balance=False)


@pytest.mark.parametrize(
    ("cohorts", "settings", "message"),
    [
        (["tiny", "lopsided"], {}, "lopsided: 10 cases and 90 controls; tiny: 8 cases"),
        (["tiny"], {"test_fraction": 0.5}, "The study has 8 cases and 8 controls"),
        (["a"], {"train_size": 400}, "only 2[78]\\d people can train"),
    ],
)
def test_impossible_splits_give_the_counts(people, cohorts, settings, message):
    with pytest.raises(InputError, match=message):
        draw(people[people["cohort"].isin(cohorts)], **settings)
