"""Exact principal components, quick for wide tables as for tall ones."""

import numpy as np

# Values here are logs, shares or z-scores, so a spread below this is rounding error.
NO_SPREAD = 1e-10


def principal_axes(
    centred: np.ndarray, share: float = 0.0, at_least: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The first axes that together explain ``share`` of the variance.

    Returns
    -------
    axes : (features, components), each with its largest loading positive; zeros where no variance is left
    explained : (components,) each one's share of the variance
    """
    samples, features = centred.shape
    wide = features > samples
    squares, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    squares, vectors = squares[::-1], vectors[:, ::-1]
    squares = squares[squares > max(squares[0] * 1e-12, samples * NO_SPREAD**2)]
    shares = squares / squares.sum()
    count = max(int(np.searchsorted(np.cumsum(shares), share - 1e-9)) + 1, at_least)
    real = min(count, len(squares))
    axes, explained = np.zeros((features, count)), np.zeros(count)
    axes[:, :real] = centred.T @ vectors[:, :real] / np.sqrt(squares[:real]) if wide else vectors[:, :real]
    explained[:real] = shares[:real]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)]), explained
