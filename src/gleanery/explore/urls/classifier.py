"""Tells targets, leads and other pages apart by their addresses: with patterns, and with n-grams where those fail."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import takewhile
from typing import Literal
from zlib import crc32

import numpy as np

from gleanery.explore.urls.patterns import ParsedUrl, PatternSet, parse_url, spell
from gleanery.explore.urls.shapes import form_of
from gleanery.explore.urls.traps import is_variant
from gleanery.ml.weights import sigmoid
from gleanery.recipe.pages import PagePatterns

Role = Literal["target", "lead", "other"]
Labelled = Sequence[tuple[ParsedUrl, Role]]

_KEYS: dict[Role, str] = {"other": "others", "lead": "leads", "target": "targets"}
_DIGITS = re.compile(r"\d+")
_TOKEN = re.compile(r"\{n\}|[^\W\d_]+|.")
_PURE = 0.97
_MIN_FOR_A_SPLIT = 2
_MAX_NAMED_PAGES = 25  # exceptions that may be spelled out one by one
_MAX_NGRAMS = 200
_FOLDS = 5
_BIAS = "^"


class UrlClassifier:
    def __init__(self, patterns: PagePatterns) -> None:
        self._roles = roles_in(patterns)
        self._patterns = PatternSet(self._roles)
        self._ngrams = patterns.ngrams

    def match(self, address: ParsedUrl) -> tuple[str, Role] | None:
        pattern = self._patterns.match(address)
        return (pattern, self._roles[pattern]) if pattern is not None else None

    def likelihood(self, address: ParsedUrl) -> float:
        """The n-gram model's probability of a target."""
        if not self._ngrams:
            return 0.0
        return sigmoid(sum(self._ngrams.get(ngram, 0.0) for ngram in _ngrams_of(address)))

    def is_target(self, address: ParsedUrl) -> bool:
        found = self.match(address)
        return found[1] == "target" if found else self.likelihood(address) > 0.5


def roles_in(patterns: PagePatterns) -> dict[str, Role]:
    return {pattern: role for role, key in _KEYS.items() for pattern in getattr(patterns, key)}


def with_roles(patterns: PagePatterns, roles: Mapping[str, Role]) -> PagePatterns:
    listed = {key: tuple(sorted(pattern for pattern in roles if roles[pattern] == role)) for role, key in _KEYS.items()}
    return patterns.model_copy(update=listed)


def learn_patterns(roles: Mapping[str, Role]) -> PagePatterns:
    """From the roles of fetched URLs. Precision and recall are cross-validated."""
    labelled = list({parse_url(url): role for url, role in roles.items()}.items())
    found: Counter[tuple[bool, bool]] = Counter()
    for fold in range(_FOLDS):
        is_held = [crc32(address.text.encode()) % _FOLDS == fold for address, _ in labelled]
        classifier = UrlClassifier(_fit([pair for pair, held in zip(labelled, is_held, strict=True) if not held]))
        held_out = (pair for pair, held in zip(labelled, is_held, strict=True) if held)
        found.update((classifier.is_target(address), role == "target") for address, role in held_out)
    hits = found[True, True]
    figures = {
        name: round(hits / total, 3) if total else None
        for name, total in (("precision", hits + found[True, False]), ("recall", hits + found[False, True]))
    }
    return _fit(labelled).model_copy(update=figures)


def describe_addresses(urls: Sequence[str], learned: PagePatterns) -> list[str]:
    """Patterns that cover these URLs, the commonest first. Targets' patterns are the recipe's."""
    targets, addresses = PatternSet(learned.targets), [parse_url(url) for url in urls]
    parts = _grouped(
        [(address, "other") for address in addresses], lambda address: targets.match(address) or form_of(address)[1:]
    )
    parts.sort(key=len, reverse=True)
    found = (targets.match(part[0][0]) or _common_pattern([address for address, _ in part]) for part in parts)
    return list(dict.fromkeys(found))


def _fit(labelled: Labelled) -> PagePatterns:
    patterns: dict[str, Role] = {}
    for group in _grouped(labelled, lambda address: form_of(address)[1:]):
        if not is_variant(group[0][0]) or any(role == "target" for _, role in group):  # variants come last anyway
            patterns |= _separate(group)
    learned = with_roles(PagePatterns(), patterns)
    classifier = UrlClassifier(learned)
    undecided = [address for address, _ in labelled if not classifier.match(address) and not is_variant(address)]
    if not undecided and all(classifier.is_target(address) == (role == "target") for address, role in labelled):
        return learned
    return learned.model_copy(update={"ngrams": _train_ngrams(labelled)})


def _separate(group: Labelled) -> dict[str, Role]:
    """Patterns for addresses of one form. Addresses that no pattern tells apart get none."""
    pattern = _common_pattern([address for address, _ in group])
    roles = Counter(role for _, role in group)
    role, count = roles.most_common(1)[0]
    if count == len(group):
        return {pattern: role}
    if parts := _best_split(group):
        # The wider pattern is the default for what the narrower ones leave, so those come last.
        return {found: role for part in parts for found, role in _separate(part).items()}
    if not roles["target"]:
        return {pattern: "lead"}
    exceptions = {address.text: its_role for address, its_role in group if its_role != "target"}
    if len(exceptions) <= min(_MAX_NAMED_PAGES, len(group) / 4):
        return {pattern: "target", **exceptions}
    return {pattern: role} if count >= _PURE * len(group) and role == "target" else {}


def _best_split(group: Labelled) -> list[Labelled] | None:
    """The addresses that have one trait in common, after the rest. The trait is the one that sorts the roles best."""
    having = defaultdict(list)
    for at, (address, _) in enumerate(group):
        for trait in _traits_of(address):
            having[trait].append(at)
    roles = Counter(role for _, role in group)
    best, chosen = 0.08 * _impurity(roles), None
    for trait, members in having.items():
        # A slug's first word is shared by chance; a folder's name is not.
        if (1 if trait[1] == "folder" else 2 * _MIN_FOR_A_SPLIT) <= len(members) < len(group):
            inside = Counter(group[at][1] for at in members)
            gain = _impurity(roles) - _impurity(inside) - _impurity(roles - inside)
            if (gain := gain * (1.1 if trait[1] == "folder" else 1)) > best:
                best, chosen = gain, set(members)
    if chosen is None:
        return None
    rest, members_of = ([pair for at, pair in enumerate(group) if (at in chosen) == wanted] for wanted in (False, True))
    patterns = {_common_pattern([address for address, _ in part]) for part in (rest, members_of)}
    return [rest, members_of] if len(patterns) == 2 else None


def _impurity(roles: Counter[Role]) -> float:
    """Mixing targets with the rest costs far more than mixing leads with others."""
    total, targets = roles.total(), roles["target"]
    return (targets * (total - targets) + 0.1 * roles["lead"] * roles["other"]) / total if total else 0.0


def _traits_of(address: ParsedUrl) -> list[tuple[int, str, str]]:
    traits = []
    for at, part in enumerate(_parts_of(address)):
        tokens = _tokens_of(part)
        if at != len(address.segments) - 1 or address.parameters:
            traits.append((at, "folder", "".join(tokens)))
        else:
            traits.append((at, "whole", "".join(tokens)))
        traits += [(at, "start", "".join(tokens[:size])) for size in (1, 2) if size < len(tokens)]
        traits += [(at, "end", "".join(tokens[-size:])) for size in (1, 2, 3, 4) if size < len(tokens)]
    return traits


def _parts_of(address: ParsedUrl) -> list[str]:
    return [*address.segments, *dict(address.parameters).values()]


def _tokens_of(part: str) -> list[str]:
    return _TOKEN.findall(_DIGITS.sub("{n}", part))


def _common_pattern(addresses: Sequence[ParsedUrl]) -> str:
    """For addresses of one form."""
    if len(addresses) == 1 and not addresses[0].parameters:
        return _DIGITS.sub("{n}", addresses[0].text) if "%" not in addresses[0].text else addresses[0].text
    parts = [_common_part(column) for column in zip(*map(_parts_of, addresses), strict=True)]
    count = len(addresses[0].segments)
    return spell(parts[:count], zip(dict(addresses[0].parameters), parts[count:], strict=True))


def _common_part(values: Sequence[str]) -> str:
    if any("%" in value for value in values):
        return values[0] if len(set(values)) == 1 else "*"
    tokens = [_tokens_of(value) for value in values]
    if all(other == tokens[0] for other in tokens):
        return "".join(tokens[0])
    start = _common_start(tokens)
    end = _common_start([other[len(start) :][::-1] for other in tokens])[::-1]
    return "".join([*start, "*", *end])


def _common_start(lists: Sequence[list[str]]) -> list[str]:
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))]


def _grouped(labelled: Labelled, key: Callable[[ParsedUrl], Hashable]) -> list[Labelled]:
    groups = defaultdict(list)
    for pair in labelled:
        groups[key(pair[0])].append(pair)
    return list(groups.values())


def _ngrams_of(address: ParsedUrl) -> set[str]:
    text = "^" + re.sub(r"\d", "0", address.text.lower()) + "$"
    counts = {f"{min(text.count(mark), 6)}×{mark}" for mark in "/-"}
    return {_BIAS, *counts, *(text[at : at + size] for size in (3, 5) for at in range(len(text) - size + 1))}


def _train_ngrams(labelled: Labelled) -> dict[str, float]:
    """Logistic regression on the n-grams that differ most between targets and the rest."""
    ngrams = [_ngrams_of(address) for address, _ in labelled]
    is_target = np.array([role == "target" for _, role in labelled])
    counts = Counter(ngram for found in ngrams for ngram in found)
    in_targets = Counter(ngram for found, wanted in zip(ngrams, is_target, strict=True) if wanted for ngram in found)
    share = float(is_target.mean())
    surprise = {ngram: (in_targets[ngram] - share * count) ** 2 / count for ngram, count in counts.items() if count > 1}
    kept = list(dict.fromkeys([_BIAS, *sorted(surprise, key=lambda ngram: (-surprise[ngram], ngram))[:_MAX_NGRAMS]]))
    rows = np.array([[ngram in found for ngram in kept] for found in ngrams], dtype=float)
    weights = np.zeros(len(kept))
    for _ in range(8):  # Newton's method
        guess = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T @ (rows * (guess * (1 - guess))[:, None]) + np.eye(len(kept))
        weights -= np.linalg.solve(curvature, rows.T @ (guess - is_target) + weights)
    return {
        ngram: round(weight, 2) for ngram, weight in zip(kept, weights.tolist(), strict=True) if abs(weight) >= 0.02
    }
