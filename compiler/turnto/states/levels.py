"""Graphs as arrays: the order in which to work out their nodes."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def starts_of(counts: Indices) -> Indices:
    return np.cumsum(counts) - counts


def spread(starts: Indices, counts: Indices) -> Indices:
    """The indices of several runs, one after another."""
    indices: Indices = np.repeat(starts - starts_of(counts), counts) + np.arange(counts.sum())
    return indices


def depths(source: Indices, target: Indices, size: int) -> Indices:
    """For each node, the most edges on a way out of it; or -1 if a way from it can go round a loop."""
    arriving = np.bincount(target, minlength=size)
    # Sorting both ends as one number is several times quicker than an argsort.
    first, callers = starts_of(arriving), np.sort(target.astype(np.int64) << 32 | source) & 0xFFFFFFFF
    waiting_on, depth = np.bincount(source, minlength=size), np.full(size, -1)
    ready, level = np.flatnonzero(waiting_on == 0), 0
    while len(ready):
        depth[ready], level = level, level + 1
        freed = callers[spread(first[ready], arriving[ready])]
        np.subtract.at(waiting_on, freed, 1)
        # `np.unique` takes ten times as long.
        ready = np.sort(freed[waiting_on[freed] == 0])
        ready = ready[np.diff(ready, prepend=-1) > 0]
    return depth
