"""Common words that the teacher's vocabulary has only in pieces, whose sum misses their meaning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from wordfreq import top_n_list

from benchmarks.meaning_model.student import Student
from benchmarks.meaning_model.teacher import teacher_vectors
from gleanery.learn.meaning.words import words_of

_SOUGHT_AMONG = {
    "de": 50_000, "ja": 35_000, "zh": 25_000, "fr": 22_000, "es": 22_000, "en": 25_000, "ru": 20_000, "it": 14_000,
    "pt": 14_000, "nl": 12_000,
}  # fmt: skip
_MAX_ADDED = 38_000  # the files must stay under 20 MB
_BATCH = 4000


def missing_words(spellings: Mapping[str, str], nouns: Sequence[str], cache: Path) -> dict[str, str]:
    """Return, folded and spelt, the words that gain most in nearness to an English noun, as fields are named so."""
    found: dict[str, str] = {}
    for language, count in _SOUGHT_AMONG.items():
        for word in top_n_list(language, count):
            if len(folded := words_of(word)) == 1 and folded[0].isalpha() and folded[0] not in spellings:
                found.setdefault(folded[0], word.capitalize() if language == "de" else word)
    known = teacher_vectors(list(spellings.values()), cache)
    centre = known.mean(axis=0)

    def centred(vectors: np.ndarray) -> torch.Tensor:
        return functional.normalize(torch.from_numpy(vectors - centre), dim=1)

    by_pieces, of_nouns = Student(list(spellings), centred(known), len(centre)), centred(teacher_vectors(nouns, cache))
    words, whole, gains = list(found), centred(teacher_vectors(list(found.values()), cache)), []
    with torch.no_grad():
        for start in range(0, len(words), _BATCH):
            near, noun = (whole[start : start + _BATCH] @ of_nouns.T).max(dim=1)
            summed = by_pieces(*by_pieces.encoded(words[start : start + _BATCH]))
            gains += (near**2 * (near - (summed * of_nouns[noun]).sum(dim=1))).tolist()
    return {words[at]: found[words[at]] for at in sorted(np.argsort(gains)[-_MAX_ADDED:], key=words.__getitem__)}
