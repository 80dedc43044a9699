"""Vectors of 64 bytes for kernels: 16 floats, or whole numbers of any width.

Numba's own loops vectorise only through memory. A vector stays in registers, and LLVM maps it onto whatever
the processor has: AVX-512, AVX2 or NEON. Two of one type take ``+ - *``; floats also ``/``, and whole numbers
``& | ^``.
"""

from mipgui.compiled.internals import (
    VECTOR_BYTES,
    count_ones,
    equal_bits,
    filled,
    gather,
    greater,
    greater_bits,
    if_equal,
    if_greater,
    lesser,
    load,
    prefetch,
    rounded,
    splat,
    store,
    total,
    trailing_zeros,
)

LANES = VECTOR_BYTES // 4  # Of floats.

__all__ = [
    "LANES",
    "VECTOR_BYTES",
    "count_ones",
    "equal_bits",
    "filled",
    "gather",
    "greater",
    "greater_bits",
    "if_equal",
    "if_greater",
    "lesser",
    "load",
    "prefetch",
    "rounded",
    "splat",
    "store",
    "total",
    "trailing_zeros",
]
