"""scikit-learn's networks with each Adam step in one pass, which is quicker and changes no bit of a fit."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from mipgui.compiled import kernel


class _QuickSteps:
    """The library takes no optimiser but its own, so that one's step is replaced as it is set."""

    alpha: float
    _optimizer: "_Stepper"

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "_optimizer":
            value = _Stepper(value, self.alpha)
        super().__setattr__(name, value)

    def _compute_loss_grad(
        self,
        layer: int,
        weight: float,
        activations: list[np.ndarray],
        deltas: list[np.ndarray],
        gradients: list[np.ndarray],
        intercept_gradients: list[np.ndarray],
    ) -> None:
        """As the library's, but the step adds the penalty and divides by the batch's ``weight``."""
        np.matmul(activations[layer].T, deltas[layer], out=gradients[layer])
        intercept_gradients[layer] = deltas[layer].sum(axis=0) / weight
        self._optimizer.batch_weight = float(weight)


class NetworkClassifier(_QuickSteps, MLPClassifier):
    """For float32 values and the solver "adam"."""


class NetworkRegressor(_QuickSteps, MLPRegressor):
    """For float32 values and the solver "adam"."""


class _Stepper:
    """Steps the layers' weights, and leaves their few intercepts, which come after them, to the library."""

    def __init__(self, adam: Any, penalty: float) -> None:
        self._adam, self._layers = adam, len(adam.ms) // 2
        self._means, adam.ms = adam.ms[: self._layers], adam.ms[self._layers :]
        self._squares, adam.vs = adam.vs[: self._layers], adam.vs[self._layers :]
        self._constants = np.array(
            [adam.beta_1, 1 - adam.beta_1, adam.beta_2, 1 - adam.beta_2, adam.epsilon, penalty], "f"
        )
        self.batch_weight = 1.0
        self.iteration_ends, self.trigger_stopping = adam.iteration_ends, adam.trigger_stopping

    def update_params(self, parameters: list[np.ndarray], gradients: list[np.ndarray]) -> None:
        self._adam.update_params(parameters[self._layers :], gradients[self._layers :])
        for layer in zip(parameters, self._means, self._squares, gradients, strict=False):
            flat = (array.reshape(-1, copy=False) for array in layer)
            _step(*flat, self.batch_weight, self._adam.learning_rate, self._constants)


@kernel(fastmath=False)
def _step(
    weights: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    gradient: np.ndarray,
    batch_weight: float,
    rate: float,
    constants: np.ndarray,
) -> None:
    """Kingma and Ba 2014. As in the library, the moments are float32 and the step itself float64."""
    kept, added, kept_square, added_square, epsilon, penalty = constants
    for index in range(len(weights)):
        slope = np.float32((gradient[index] + penalty * weights[index]) / batch_weight)
        means[index] = mean = kept * means[index] + added * slope
        squares[index] = square = kept_square * squares[index] + added_square * (slope * slope)
        weights[index] += -rate * mean / (np.sqrt(square) + epsilon)
