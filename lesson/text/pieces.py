"""Many sentences cut at their spaces at once, so that Python meets each different piece once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Pieces(NamedTuple):
    different: list[str]  # in order of first appearance
    order: NDArray[np.int32]  # the text, as places in `different`
    edges: NDArray[np.intp]  # where each sentence begins in `order`, and where the last ends


def pieces_of(sentences: Sequence[str], lead: bytes) -> Pieces:
    """Put `lead` before each sentence, and cut before each space.

    >>> pieces_of(["a b a", "b"], b" ")
    Pieces(different=[' a', ' b'], order=array([0, 1, 0, 1], dtype=int32), edges=array([0, 3, 4]))
    """
    import pyarrow as pa  # slow to load, and a short text does without it
    import pyarrow.compute as pc

    encoded = [b"", *map(str.encode, sentences)]
    edges = np.fromiter(map(len, encoded), np.intp).cumsum() + len(lead) * np.arange(len(encoded))
    data = lead.join(encoded)
    cuts = np.append(np.frombuffer(data, np.uint8) == ord(" "), True)
    cuts[edges] = True
    offsets = np.flatnonzero(cuts)
    # By way of buffers, because pyarrow's own conversions load pandas.
    pieces = pa.LargeStringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, data)))
    found = pc.dictionary_encode(pieces, memory_pool=pa.system_memory_pool())
    order = np.frombuffer(found.indices.buffers()[1], np.int32, len(found))
    return Pieces(found.dictionary.to_pylist(), order, offsets.searchsorted(edges))
