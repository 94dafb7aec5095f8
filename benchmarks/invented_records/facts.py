"""The facts of a generated site: what its user asks for, what its pages show, and what they call it."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.invented_records.values import SORTS, Writer
from gleanery.learn.meaning.glossary import concepts, terms_of
from gleanery.schema import Field

_COMMON = ("person", "company", "place", "date", "date", "money", "time", "time", "address", "count", "count", "words")
_LINKED = ("person", "company", "place", "country", "venue", "words", "genre", "cuisine", "format", "level", "platform")
_QUALIFIERS = ("main", "official", "usual", "estimated", "current", "listed")
_OTHER_NAMES = {"time": ("start time", "start time"), "start": ("start date",)}


@dataclass(frozen=True, eq=False)
class Fact:
    field: Field
    sort: str
    label: str
    is_plain: bool
    """A reader would know it without its label."""
    folder: str = ""
    """If its values link to a folder that is named for it, which tells a reader as much as a label."""

    @property
    def synonym(self) -> str:
        """If its label is its field's very name: another English word for it, which on this site means otherwise."""
        name = self.field.name.replace("_", " ")
        if self.label.lower() != name or name not in concepts():
            return ""
        others = (term.text for term in terms_of(name) if term.language == "en" and name not in term.text)
        return next(others, "").capitalize()


def translation_of(concept: str, writer: Writer) -> str:
    return next((term.text for term in terms_of(concept) if term.language == writer.language), concept).capitalize()


def label_of(concept: str, writer: Writer, *, loose: bool = False) -> str:
    """Some sites in other languages label in English."""
    terms = [term for term in terms_of(concept) if loose or not term.is_loose]
    own = [term.text for term in terms if term.language == writer.language and writer.random.random() < 0.95]
    texts = own or [term.text for term in terms if term.language == "en"]
    return writer.random.choices(texts, [1 / (1 + at) for at in range(len(texts))])[0].capitalize()


def facts_of(writer: Writer, count: int) -> list[Fact]:
    """No two share a label, and at most one of a sort may go without one."""
    r, facts, taken = writer.random, list[Fact](), set[str]()
    has_folders = r.random() < 0.25
    while len(facts) < count:
        sort = r.choice([*SORTS, *_COMMON])
        types, plain, others = SORTS[sort]
        concept = r.choice(plain * 2 + others)
        if taken.isdisjoint(terms := set(terms_in(concept, writer.language))):
            taken |= terms
            type = r.choice(types)
            # A schema's examples may be of another country's values, and unlike any on this site.
            examples = (Writer(r, "en").value(sort).text,) * (type == "text" and r.random() < 0.1)
            name, label, labels = name_of(concept, writer), _label(concept, writer), ()
            is_plain = concept in plain and not any(fact.sort == sort and fact.is_plain for fact in facts)
            # The user gives the site's own word, often a unit, and the values may be other than expected.
            if r.random() < (0.3 if sort in ("count", "length", "weight") else 0.15):
                labels, is_plain = (writer.name(1),), False
                label = r.choice(["{0}", "{0}", "{1} ({0})", "{1} {0}"]).format(labels[0], writer.name(1))
                examples = (Writer(r, "en").value("code").text,) * (type == "text" and r.random() < 0.4)
            elif concept not in plain and r.random() < 0.2:
                name, label = _beyond_the_glossary(name, label, writer)
            elif r.random() < 0.15:  # the user says more than the label does
                name = f"{r.choice([*_QUALIFIERS, Writer(r, 'en').word()])}_{name}"
            if sort == "date" and concept == "date" and r.random() < 0.4:
                name, type = "year", "year"
            folder = folder_of(label, name, writer) if sort in _LINKED and type[:4] == "text" and has_folders else ""
            field = Field(name=name, type=type.removesuffix("[]"), many="[" in type, examples=examples, labels=labels)
            if all(fact.field.name != name for fact in facts):
                facts.append(Fact(field, sort, label, is_plain or (bool(folder) and not labels), folder))
    return facts


def _beyond_the_glossary(name: str, label: str, writer: Writer) -> tuple[str, str]:
    """Return a field's name and its label in a trade's own words, which only the user and the site share."""
    r, own = writer.random, Writer(writer.random, "en").word()
    if writer.language != "en" or r.random() < 0.5:
        return f"{own}_{name}", f"{own.title()} {label.lower()}"
    return own, r.choice(["{0}", "{0}", "{0} {1}", "{1} {0}"]).format(own, writer.word()).capitalize()


def folder_of(label: str, name: str, writer: Writer) -> str:
    """Sites name their folders in English as often as in their own language."""
    folder = label.lower() if label.isascii() and label.isalpha() and writer.random.random() < 0.4 else name
    return folder.replace("_", "-") + writer.random.choice(["", "s"])


def terms_in(concept: str, language: str) -> Iterator[str]:
    return (term.text for term in terms_of(concept) if term.language in ("en", language) and not term.is_loose)


def name_of(concept: str, writer: Writer) -> str:
    others = [text for text in terms_in(concept, "en") if text.replace(" ", "").isalpha() and len(text) > 4][:3]
    return writer.random.choice([concept, *_OTHER_NAMES.get(concept, [concept]), *others]).replace(" ", "_")


def _label(concept: str, writer: Writer) -> str:
    """Real labels are often a loose word, or the usual word with another."""
    r = writer.random
    label = label_of(concept, writer, loose=r.random() < 0.3)
    if len(label) > 7 and label.isascii() and r.random() < 0.05:  # a slip of the keyboard
        label = label[: (at := r.randrange(3, len(label)))] + label[at + 1 :]
    form = r.choice(["{0}"] * 9 + ["{0} ({1})", f"{{1}}{writer.space}{{0}}"])
    return form.format(label, writer.name(1))
