"""Trains the word vectors: the teacher's, projected and moved to tell concepts apart, and to tell sorts of value."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np
import torch
from torch.nn import functional

from gleanery.learn.meaning.vectors import leading_words, pieces_of

_STEPS = 700
_BATCH = 512
_SHARPNESS = 12
_LONGEST = 10  # pieces
_PULL_OF_CENTRE = 4
_UNTRAINED = 0.35

Groups = Mapping[str, Sequence[str]]


def whitened(taught: np.ndarray) -> torch.Tensor:
    """On its principal axes, the strongest last. Those are damped, as they tell of spelling more than of meaning."""
    centred = torch.from_numpy(taught - taught.mean(axis=0))
    spread, axes = torch.linalg.eigh(centred.T @ centred / len(centred))
    return functional.normalize(centred @ axes * spread.clamp(min=spread[8]) ** -0.25, dim=1)


class Student(torch.nn.Module):
    """The projection carries what is learned over to every word. A word that is trained on also moves by itself."""

    def __init__(self, pieces: Sequence[str], taught: torch.Tensor, width: int) -> None:
        super().__init__()
        self.rows, self.taught = {piece: row for row, piece in enumerate(pieces)}, taught
        self.projection = torch.nn.Parameter(torch.eye(taught.shape[1])[:, -width:].clone())
        self.own = torch.nn.Parameter(torch.zeros(len(pieces), width))

    def encoded(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows of each text's pieces, and their weights."""
        rows, weights = np.zeros((len(texts), _LONGEST), dtype=np.int64), np.zeros((len(texts), _LONGEST), np.float32)
        for at, text in enumerate(texts):
            pieces = [piece for word in leading_words(text) for piece in pieces_of(word, self.rows)]
            for place, (piece, weight) in enumerate(pieces[:_LONGEST]):
                rows[at, place], weights[at, place] = self.rows[piece], weight
        return torch.from_numpy(rows), torch.from_numpy(weights)

    def forward(self, rows: torch.Tensor, weights: torch.Tensor, untrained: float = 0) -> torch.Tensor:
        """With the chance `untrained`, a text must do with the projection, as the words that are not trained on do."""
        used = weights > 0
        starts = used.sum(dim=1).cumsum(0) - used.sum(dim=1)
        taught, own = (
            functional.embedding_bag(
                rows[used], table, starts, mode="sum", per_sample_weights=weights[used], sparse=True
            )
            for table in (self.taught, self.own)
        )
        return functional.normalize(taught @ self.projection + own * (torch.rand(len(rows), 1) >= untrained), dim=1)

    def table(self, literal: Sequence[str]) -> np.ndarray:
        """A row for each piece; then one for each `literal` word, where it would be had it not moved by itself."""
        projected = self.taught @ self.projection
        return torch.vstack([projected + self.own, projected[[self.rows[word] for word in literal]]]).detach().numpy()


def _numbered(groups: Groups) -> tuple[list[str], list[list[int]]]:
    texts = sorted({text for group in groups.values() for text in group})
    place = {text: at for at, text in enumerate(texts)}
    return texts, [[place[text] for text in group] for group in groups.values()]


def _step(loss: torch.Tensor, *optimisers: torch.optim.Optimizer) -> None:
    loss.backward()
    for optimiser in optimisers:
        optimiser.step()
        optimiser.zero_grad()


def train_on_labels(student: Student, labels: Groups) -> None:
    """Draw each concept's labels together, and away from those of other concepts."""
    random = Random(torch.manual_seed(1).initial_seed())
    texts, concepts = _numbered(labels)
    rows, weights = student.encoded(texts)
    belongs = torch.zeros(len(texts), len(concepts))
    for at, group in enumerate(concepts):
        belongs[group, at] = 1
    with torch.no_grad():
        centres = functional.normalize(belongs.T @ student(rows, weights), dim=1)
    optimisers = torch.optim.Adam([student.projection], 0.00003), torch.optim.SparseAdam([student.own], 0.0015)
    for _ in range(_STEPS):
        one, other = (torch.tensor([random.choice(group) for group in concepts]) for _ in range(2))
        firsts, seconds = (student(rows[at], weights[at], _UNTRAINED) for at in (one, other))
        # A label of two concepts is no rival to either.
        is_rival = (belongs[one] @ belongs[other].T == 0) | torch.eye(len(one), dtype=torch.bool)
        loss = functional.cross_entropy(_SHARPNESS * (firsts @ seconds.T).where(is_rival, -1), torch.arange(len(one)))
        # A concept stays where the teacher has it, among the words for it that the glossary lacks.
        _step(loss + _PULL_OF_CENTRE * (1 - (firsts * centres).sum(dim=1)).mean(), *optimisers)


def train_on_values(student: Student, values: Groups) -> np.ndarray:
    """Return the weights that tell each sort, with a last row of biases. The first sort is the commonest."""
    random = Random(torch.manual_seed(1).initial_seed())
    texts, by_sort = _numbered(values)
    rows, weights = student.encoded(texts)
    shares = [len(group) ** 0.45 * (4 if at == 0 else 1) for at, group in enumerate(by_sort)]
    sorter = torch.nn.Linear(student.own.shape[1], len(by_sort))
    dense = torch.optim.Adam([{"params": [student.projection], "lr": 0.005}, {"params": sorter.parameters()}], 0.02)
    sparse = torch.optim.SparseAdam([student.own], 0.01)
    for _ in range(2 * _STEPS):
        sorts = random.choices(range(len(by_sort)), shares, k=_BATCH)
        chosen = torch.tensor([random.choice(by_sort[sort]) for sort in sorts])
        guesses = sorter(student(rows[chosen], weights[chosen], _UNTRAINED))
        _step(functional.cross_entropy(guesses, torch.tensor(sorts)), dense, sparse)
    return torch.vstack([sorter.weight.T, sorter.bias]).detach().numpy()
