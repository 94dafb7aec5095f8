"""The words that the student knows, and the teacher's vectors for them."""

import pickle
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_SCRIPTS = re.compile(
    r"[a-z\u00df-\u024f\u1e00-\u1eff]+|[\u0370-\u052f]+|[\u05d0-\u064a]+|[\u3005\u3041-\u30fa\u30fc\u3400-\u9fff]+|[\uac00-\ud7af]+"
)
_BATCH = 256


def teacher_words() -> dict[str, str]:
    """The pieces of the teacher's vocabulary in the commoner scripts, folded, each with its usual spelling."""
    pieces = AutoTokenizer.from_pretrained(TEACHER).get_vocab()
    spellings: dict[str, str] = {}
    for piece in sorted(pieces, key=lambda piece: (piece[0] != "▁", pieces[piece])):
        text = piece.removeprefix("▁")
        if _SCRIPTS.fullmatch(folded := unicodedata.normalize("NFKC", text).casefold()):
            spellings.setdefault(folded, text)
    return spellings


def wordnet_nouns(folder: Path) -> list[str]:
    """The English nouns of one word that have several senses, or one that was met in WordNet's corpus."""
    entries = (line.split() for line in (folder / "index.noun").read_text().splitlines() if line[0] != " ")
    return [
        entry[0] for entry in entries if entry[0].isalpha() and (entry[2] != "1" or entry[5 + int(entry[3])] != "0")
    ]


def teacher_vectors(texts: Sequence[str], cache: Path) -> np.ndarray:
    """A row for each text. `cache` keeps them for the next build."""
    known: dict[str, np.ndarray] = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    if missing := sorted(set(texts) - known.keys()):
        known.update(_encoded(missing))
        cache.write_bytes(pickle.dumps(known))
    return np.array([known[text] for text in texts], dtype=np.float32)


@torch.inference_mode()
def _encoded(texts: list[str]) -> Iterable[tuple[str, np.ndarray]]:
    model = torch.ao.quantization.quantize_dynamic(AutoModel.from_pretrained(TEACHER).eval(), {torch.nn.Linear})
    tokens = AutoTokenizer.from_pretrained(TEACHER)(texts)["input_ids"]
    for length in set(map(len, tokens)):  # texts of one length need no padding
        alike = [at for at, ids in enumerate(tokens) if len(ids) == length]
        for start in range(0, len(alike), _BATCH):
            batch = alike[start : start + _BATCH]
            means = model(torch.tensor([tokens[at] for at in batch])).last_hidden_state.mean(dim=1)
            yield from zip((texts[at] for at in batch), means.half().numpy(), strict=True)
