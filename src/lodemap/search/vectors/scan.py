"""Nearest vectors, by comparing the question with every one."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from lodemap.search.vectors.embedder import Floats

Bytes = NDArray[np.int8]

_BLOCK: Final = 1 << 17  # numbers widened at a time: few enough to stay in the processor's cache


def quantise(vectors: Floats) -> Bytes:
    """One byte for each dimension, with each row stretched to use the whole range."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), np.float32(1e-12))
    rows: Bytes = np.rint(vectors * (127 / largest)).astype(np.int8)
    return rows


def inverse_lengths(rows: Bytes) -> Floats:
    scales: Floats = 1 / np.maximum(np.linalg.norm(rows.astype(np.float32), axis=1), np.float32(1))
    return scales


def cosines(rows: Bytes, scales: Floats, question: Floats) -> Floats:
    """The cosine of each row with a vector of length 1. `scales` are the rows' `inverse_lengths`."""
    step = max(1, _BLOCK // rows.shape[1])
    widened = np.empty((step, rows.shape[1]), np.float32)
    found = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        widened[: len(block)] = block
        np.dot(widened[: len(block)], question, out=found[start : start + step])
    found *= scales
    return found
