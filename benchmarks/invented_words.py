"""Meaningless words, names and numbers for generated sites."""

from random import Random

_MONTHS = ("January", "March", "April", "June", "August", "October")
_FIRST_NAMES = ("Ana", "Tom", "Mei", "Olga", "Ravi", "Pierre", "Grace", "Kenji")
_LAST_NAMES = ("Silva", "Baker", "Chen", "Novak", "Patel", "Moreau", "Okafor", "Sato")
_TOWNS = ("Tampa, FL", "Reno, NV", "Leeds, UK", "Porto, Portugal", "Toronto, Canada", "Omaha, NE", "Graz, Austria")


def word(r: Random) -> str:
    return "".join(r.choice("bdfgklmnprstv") + r.choice("aeiou") for _ in range(r.randint(2, 3)))


def name(r: Random, words: int = 2) -> str:
    return " ".join(word(r).title() for _ in range(words))


def prose(r: Random, sentences: int) -> str:
    return " ".join(" ".join(word(r) for _ in range(r.randint(7, 16))).capitalize() + "." for _ in range(sentences))


def phone(r: Random) -> str:
    return f"({r.randint(201, 899)}) 555-01{r.randint(10, 99)}"


def address(r: Random) -> str:
    street = f"{r.randint(2, 990)} {name(r, 1)} {r.choice(['St', 'Avenue', 'Road'])}"
    return f"{street}, {name(r, 1)}, OH 4{r.randint(1000, 9999)}"


def person(r: Random) -> str:
    return f"{r.choice(_FIRST_NAMES)} {r.choice(_LAST_NAMES)}"


def company(r: Random) -> str:
    return f"{name(r, 1)} {r.choice(['Ltd', 'Inc.', 'Group', 'Software', 'Media', 'Labs', '', ''])}".strip()


def town(r: Random) -> str:
    return r.choice(_TOWNS)


def day(r: Random) -> str:
    return f"{r.choice(_MONTHS)} {r.randint(1, 28)}, {r.randint(2015, 2025)}"


def phrase(r: Random, fewest: int, most: int) -> str:
    return " ".join(word(r) for _ in range(r.randint(fewest, most)))


def code(r: Random) -> str:
    return f"{word(r)[:2].upper()}-{r.randint(10_000, 99_999)}"
