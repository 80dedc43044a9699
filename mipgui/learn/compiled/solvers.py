"""Solvers for the linear models.

A REFS run fits 1,400 small linear models, and scikit-learn's checks around each fit cost more than all
the trees. ``values`` is (samples, features) float32, ``signs`` is +1 for a case and -1 for a control, and
a sample's cost is C times its weight. A model comes back as its coefficients followed by its intercept.
"""

import numpy as np

from mipgui.compiled import inner, kernel
from mipgui.compiled.lanes import VECTOR_BYTES, greater, load, store
from mipgui.learn.compiled.draws import uniform

_TOLERANCE = 1e-3
# scikit-learn's default: a stochastic regressor is charged nothing for an error below this.
_FREE_ERROR = 0.1
_DOUBLES = VECTOR_BYTES // 8


@inner
def _predict(row: np.ndarray, model: np.ndarray) -> np.float32:
    total = model[len(row)]
    for feature in range(len(row)):
        total += row[feature] * model[feature]
    return total


@inner
def _add(row: np.ndarray, amount: np.float32, model: np.ndarray) -> None:
    for feature in range(len(row)):
        model[feature] += amount * row[feature]
    model[len(row)] += amount


@kernel
def descend_hinge(
    values: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    largest_step: float,
    seed: int,
    numeric: bool,
) -> np.ndarray:
    """Stochastic gradient descent with penalty ``alpha``; where that is 0, passive-aggressive steps.

    ``targets`` are signs under the hinge loss, or ``numeric`` under the epsilon-insensitive loss.
    It stops after five passes in a row that do not lower the objective, as scikit-learn's does.
    """
    random = np.full(1, seed, np.uint64)
    samples, features = values.shape
    model, order = np.zeros(features + 1, np.float32), np.arange(samples)
    norms = np.empty(samples)
    for sample in range(samples):
        norms[sample] = dot(values[sample], values[sample])
    # The penalty shrinks every coefficient at every step, so it is kept as one factor on them all.
    clock, shrink, intercept = alpha**-0.75 if alpha > 0 else 0.0, 1.0, 0.0
    best, stalled, squares = np.inf, 0, 0.0
    for _ in range(1000):
        total = 0.0
        for place in range(samples):
            other = place + np.int64(uniform(random) * (samples - place))
            order[place], order[other] = order[other], order[place]
            sample = order[place]
            model[features] = 0
            projection = shrink * _predict(values[sample], model)
            if numeric:
                error = targets[sample] - (projection + intercept)
                sign, loss = np.sign(error), max(abs(error) - _FREE_ERROR, 0.0)
            else:
                sign, loss = targets[sample], max(1 - targets[sample] * (projection + intercept), 0.0)
            total += loss + 0.5 * alpha * squares
            if alpha > 0:
                step, kept = 1 / (alpha * clock), max(1 - 1 / clock, 1e-6)
                shrink, projection, squares = shrink * kept, projection * kept, squares * kept**2
                clock += 1
            else:
                step = min(largest_step, loss / norms[sample]) if norms[sample] > 0 else 0.0
            if loss > 0:
                step *= sign * weights[sample]
                _add(values[sample], np.float32(step / shrink), model)
                intercept += step
                squares += 2 * step * projection + step**2 * norms[sample]
        stalled = stalled + 1 if total > best - _TOLERANCE * samples else 0
        best = min(best, total)
        if stalled == 5:
            break
    for feature in range(features):
        model[feature] *= shrink
    model[features] = intercept
    return model


@kernel
def solve_logistic(values: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """L2-penalised logistic regression, by Newton steps that conjugate gradients solve."""
    samples, features = values.shape
    model, step = np.zeros(features + 1, np.float32), np.zeros(features + 1, np.float32)
    gradient, curvature = np.empty(features + 1, np.float32), np.empty(samples, np.float32)
    scratch = np.empty((3, features + 1), np.float32)
    loss = _logistic_loss(values, signs, costs, model, gradient, curvature)
    enough = 1e-7 * dot(gradient, gradient)
    for _ in range(100):
        if dot(gradient, gradient) <= enough:
            break
        _newton_step(values, gradient, curvature, step, scratch)
        before, length = loss, np.float32(1)
        mix(model, np.float32(1), step, length)
        loss = _logistic_loss(values, signs, costs, model, gradient, curvature)
        while loss > before and length > 1e-3:
            length /= np.float32(2)
            mix(model, np.float32(1), step, -length)
            loss = _logistic_loss(values, signs, costs, model, gradient, curvature)
        if loss >= before:
            break
    return model


@inner
def dot(left: np.ndarray, right: np.ndarray) -> np.float32:
    total = np.float32(0)
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@inner
def mix(target: np.ndarray, kept: np.float32, other: np.ndarray, added: np.float32) -> None:
    for index in range(len(target)):
        target[index] = kept * target[index] + added * other[index]


@inner
def _penalty_gradient(model: np.ndarray, gradient: np.ndarray) -> None:
    for index in range(len(model)):
        gradient[index] = model[index]
    gradient[len(model) - 1] = 0


@inner
def _logistic_loss(
    values: np.ndarray,
    signs: np.ndarray,
    costs: np.ndarray,
    model: np.ndarray,
    gradient: np.ndarray,
    curvature: np.ndarray,
) -> float:
    """The penalised loss; it also fills in its ``gradient`` and each sample's ``curvature``."""
    _penalty_gradient(model, gradient)
    loss = 0.5 * dot(gradient, gradient)
    for sample in range(len(signs)):
        margin = signs[sample] * _predict(values[sample], model)
        small = np.exp(-abs(margin))
        miss = (small if margin > 0 else 1) / (1 + small)
        loss += costs[sample] * (np.log(1 + small) + max(-margin, 0))
        curvature[sample] = costs[sample] * max(miss * (1 - miss), 1e-12)
        _add(values[sample], np.float32(-costs[sample] * signs[sample] * miss), gradient)
    return loss


@inner
def _newton_step(
    values: np.ndarray, gradient: np.ndarray, curvature: np.ndarray, step: np.ndarray, scratch: np.ndarray
) -> None:
    residual, direction, product = scratch[0], scratch[1], scratch[2]
    for index in range(len(step)):
        step[index] = 0
        residual[index] = direction[index] = -gradient[index]
    size, one = dot(residual, residual), np.float32(1)
    enough = 0.01 * size
    for _ in range(100):
        _penalty_gradient(direction, product)
        for sample in range(len(curvature)):
            _add(values[sample], curvature[sample] * _predict(values[sample], direction), product)
        length = size / dot(direction, product)
        mix(step, one, direction, length)
        mix(residual, one, product, -length)
        before, size = size, dot(residual, residual)
        if size <= enough:
            return
        mix(direction, size / before, residual, one)


@kernel
def solve_svm(gram: np.ndarray, targets: np.ndarray, costs: np.ndarray, numeric: bool) -> np.ndarray:
    """The soft-margin SVM by sequential minimal optimisation: signed dual coefficients, then the intercept.

    Each step moves weight from one sample to another: the one that most needs it, and the partner that
    then lowers the objective most. ``targets`` are signs, or ``numeric``: regression on the absolute error
    is the same problem, but that a coefficient may take either sign.
    """
    samples = len(targets)
    duals, needs, diagonal = np.zeros(samples + 1), np.empty(samples), np.empty(samples)
    highest, lowest = np.empty(samples), np.empty(samples)
    padded = (samples // _DOUBLES + 1) * _DOUBLES
    gains, excesses, scratch = np.full(padded, -1e308), np.full(padded, -1e308), np.empty(_DOUBLES)
    for sample in range(samples):
        needs[sample], diagonal[sample] = targets[sample], gram[sample, sample]
        highest[sample] = costs[sample] if numeric or targets[sample] > 0 else 0.0
        lowest[sample] = -costs[sample] if numeric or targets[sample] < 0 else 0.0
    for _ in range(10_000_000):
        for sample in range(samples):
            need = needs[sample]
            gains[sample] = need if duals[sample] < highest[sample] else -1e300
            excesses[sample] = -need if duals[sample] > lowest[sample] else -1e300
        most, least = _greatest(gains, scratch), -_greatest(excesses, scratch)
        rising = _first(gains, most)
        row, own = gram[rising], diagonal[rising]
        duals[samples] = (most + least) / 2
        if most - least < _TOLERANCE:
            break
        for sample in range(samples):
            gap = max(most + excesses[sample], 0.0)
            gains[sample] = gap * gap / max(own + diagonal[sample] - 2 * row[sample], 1e-12)
        falling = _first(gains, _greatest(gains, scratch))
        room, spare = highest[rising] - duals[rising], duals[falling] - lowest[falling]
        step = min(gains[falling] / (most - needs[falling]), room, spare)
        duals[rising] = highest[rising] if step == room else duals[rising] + step
        duals[falling] = lowest[falling] if step == spare else duals[falling] - step
        other = gram[falling]
        for sample in range(samples):
            needs[sample] -= step * (np.float64(row[sample]) - other[sample])
    return duals


@inner
def _greatest(numbers: np.ndarray, scratch: np.ndarray) -> float:
    """Of whole vectors of float64. The compiler would take them one at a time."""
    top = load(numbers, 0)
    for offset in range(_DOUBLES, len(numbers), _DOUBLES):
        top = greater(top, load(numbers, offset))
    store(scratch, 0, top)
    greatest = scratch[0]
    for lane in range(1, _DOUBLES):
        greatest = max(greatest, scratch[lane])
    return greatest


@inner
def _first(numbers: np.ndarray, wanted: float) -> int:
    """A reduction, which vectorises where a search that stops early does not."""
    first = len(numbers)
    for index in range(len(numbers)):
        first = min(first, index if numbers[index] == wanted else len(numbers))
    return first
