"""Folds and shuffles that respect the study's design, and the seeds that they come from."""

import zlib

import numpy as np

MOST_FOLDS = 10


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A seed for one purpose that depends on nothing but it and the study's seed."""
    key = [zlib.crc32(part.encode()) if isinstance(part, str) else int(part) for part in purpose]
    return int(np.random.SeedSequence(seed, spawn_key=key).generate_state(1)[0] >> 1)


def count_units(is_case: np.ndarray, units: np.ndarray) -> tuple[int, int]:
    """How many units hold a case, and how many hold a control."""
    return len(np.unique(units[is_case])), len(np.unique(units[~is_case]))


def make_folds(is_case: np.ndarray, units: np.ndarray, seed: int, most: int = MOST_FOLDS) -> np.ndarray:
    """Each sample's fold. Folds are stratified, never split a unit, and each holds both groups.

    Units are dealt in random order, those with both groups first, each to the fold that is shortest of
    what it brings.
    """
    unit_of, cases, controls = _tally(is_case, units)
    count = min(most, *count_units(is_case, units))
    order = np.random.default_rng(seed).permutation(len(cases))
    order = order[np.argsort((cases * controls == 0)[order], kind="stable")]
    case_shares, control_shares = (cases / cases.sum()).tolist(), (controls / controls.sum()).tolist()
    held = [[0.0, 0.0] for _ in range(count)]
    fold_of = np.empty(len(cases), np.intp)
    for unit in order.tolist():
        case, control = case_shares[unit], control_shares[unit]
        costs = [(case * a + control * b, a + b) for a, b in held]
        fold = fold_of[unit] = costs.index(min(costs))
        held[fold][0] += case
        held[fold][1] += control
    return fold_of[unit_of]


def repeat_folds(is_case: np.ndarray, units: np.ndarray, seed: int, repeats: int = 1) -> np.ndarray:
    """(repeats, samples): the folds that every analysis of a cohort shares."""
    return np.array([make_folds(is_case, units, derive_seed(seed, "folds", r)) for r in range(repeats)])


def held_out_masks(folds: np.ndarray) -> list[np.ndarray]:
    """The held-out samples of each fold of each repeat, in that order."""
    return [repeat == fold for repeat in np.atleast_2d(folds) for fold in range(repeat.max() + 1)]


def shuffle_labels(is_case: np.ndarray, units: np.ndarray, seed: int) -> np.ndarray:
    """Labels as chance would give them: exchanged within units that hold both, and between the others."""
    random = np.random.default_rng(seed)
    unit_of, cases, controls = _tally(is_case, units)
    pure = np.flatnonzero(cases * controls == 0)
    unit_is_case = cases > 0
    unit_is_case[pure] = random.permutation(unit_is_case[pure])
    shuffled = unit_is_case[unit_of]
    for unit in np.flatnonzero(cases * controls):
        shuffled[unit_of == unit] = random.permutation(is_case[unit_of == unit])
    return shuffled


def _tally(is_case: np.ndarray, units: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each sample's unit numbered from 0, and each unit's cases and controls."""
    unit_of = np.unique(units, return_inverse=True)[1]
    return unit_of, np.bincount(unit_of, is_case), np.bincount(unit_of, ~is_case)
