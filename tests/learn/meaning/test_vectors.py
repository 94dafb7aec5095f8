"""A word has its own vector, and the same one in every process."""

import numpy as np

from gleanery.learn.meaning.vectors import INDEX, _model


def test_each_piece_finds_its_own_row():
    with np.load(INDEX) as arrays:
        pieces = arrays["pieces"].tobytes().decode().split("\n")
    rows = _model().rows
    assert [piece for row, piece in enumerate(pieces) if rows[piece] != row] == []
