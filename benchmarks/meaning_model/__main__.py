"""Builds the word vectors that we ship, or with --test scores them on labels and concepts left out of training."""

import argparse
import tempfile
import zlib
from pathlib import Path

import numpy as np
import torch

from benchmarks.meaning_model.common_words import missing_words
from benchmarks.meaning_model.student import Student, train_on_labels, train_on_values, whitened
from benchmarks.meaning_model.teacher import teacher_vectors, teacher_words, wordnet_nouns
from benchmarks.meaning_model.values import values_by_sort
from gleanery.learn.meaning.glossary import concepts, terms_of
from gleanery.learn.meaning.vectors import INDEX, LITERAL, SORT_WIDTH, TABLE, WIDTH
from gleanery.learn.meaning.words import words_of

Labels = dict[str, list[str]]


def is_left_out(text: str) -> bool:
    return zlib.crc32(text.encode()) % 6 == 0


def gathered(labels: Labels, wordnet: Path, cache: Path) -> tuple[list[str], torch.Tensor, Labels]:
    """The word pieces, the teacher's vectors for them, and the values of each sort."""
    nouns, texts = wordnet_nouns(wordnet), [text for group in labels.values() for text in group]
    values = values_by_sort(texts, nouns)
    listed = [value for sort, group in values.items() if len(group) < 400 for value in group]
    spellings: dict[str, str] = {}
    # A word that is spelt as it folds comes first: "new" must not get the meaning of "news".
    words = [*teacher_words().values(), *nouns, *(word for text in (*texts, *listed) for word in text.split())]
    for word in sorted(words, key=lambda word: words_of(word) != (word.casefold(),)):
        if len(folded := words_of(word)) == 1 and folded[0].isalpha():
            spellings.setdefault(folded[0], word)
    spellings |= missing_words(spellings, nouns, cache)
    return list(spellings), whitened(teacher_vectors(list(spellings.values()), cache)), values


def print_scores(student: Student, tests: Labels, labels: Labels) -> None:
    """How often a label is nearest to its own concept's name, among all concepts; and how near."""
    with torch.no_grad():
        names = student(*student.encoded(list(labels)))
        for title, texts in tests.items():
            near = (student(*student.encoded(texts)) @ names.T).numpy()
            is_own = np.array([[text in group for group in labels.values()] for text in texts])
            own, rivals = np.where(is_own, near, -1).max(axis=1), np.where(is_own, -1, near)
            print(
                f"{title} ({len(texts)}): first of {len(labels)} {np.mean(own > rivals.max(axis=1)):.2f};",
                *(
                    f"over {bar}: own {np.mean(own > bar):.2f}, others {np.mean(rivals > bar):.4f};"
                    for bar in (0.4, 0.5, 0.6)
                ),
            )


def save(pieces: list[str], tables: list[np.ndarray], sorts: list[str], sort_weights: np.ndarray) -> None:
    scales = [np.maximum(table.std(axis=1, keepdims=True) * 0.36, 1e-4) for table in tables]
    scaled = np.hstack([table / scale for table, scale in zip(tables, scales, strict=True)])
    levels = (np.clip(np.rint(scaled), -7, 7) + 8).astype(np.uint8)
    np.save(TABLE, levels[:, ::2] * 16 + levels[:, 1::2])
    np.savez(
        INDEX,
        pieces=np.frombuffer("\n".join(pieces).encode(), dtype=np.uint8),
        scales=np.hstack(scales).astype(np.float16),
        sorts=np.array(sorts),
        sort_weights=sort_weights,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="Debian's wordnet-base")
    parser.add_argument("--cache", type=Path, help="a file that keeps the teacher's vectors between builds")
    parser.add_argument("--test", action="store_true")
    options = parser.parse_args()
    labels = {name: [term.text for term in terms_of(name) if not term.is_loose] for name in concepts()}
    taught = labels
    if options.test:
        kept = {name: group for name, group in labels.items() if not is_left_out(f"concept {name}")}
        taught = {name: [name, *(text for text in group if not is_left_out(text))] for name, group in kept.items()}
    with tempfile.TemporaryDirectory() as scratch:
        pieces, vectors, values = gathered(taught, options.wordnet, options.cache or Path(scratch, "teacher"))
    of_labels, of_values = Student(pieces, vectors, WIDTH), Student(pieces, vectors, SORT_WIDTH)
    train_on_labels(of_labels, taught)
    if not options.test:
        sort_weights = train_on_values(of_values, values)
        english = (term.text for name in labels for term in terms_of(name) if term.language == "en")
        literal = sorted({word for text in english for word in words_of(text)} & of_labels.rows.keys())
        tables = [of_labels.table(literal), of_values.table(literal)]
        save([*pieces, *(LITERAL + word for word in literal)], tables, list(values), sort_weights)
        return
    seen = {text for group in taught.values() for text in group}
    unseen = [(text, name) for name, group in labels.items() for text in group if text not in seen and text != name]
    tests = {
        "New labels": [text for text, name in unseen if name in taught],
        "New concepts": [text for text, name in unseen if name not in taught],
    }
    for title, student in (("Untrained", Student(pieces, vectors, WIDTH)), ("Trained", of_labels)):
        print(title)
        print_scores(student, tests, labels)


if __name__ == "__main__":
    main()
