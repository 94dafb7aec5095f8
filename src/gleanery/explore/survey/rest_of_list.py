"""Notices when a page has more records than the list that was read, as it may have drinks beside dishes."""

from collections import Counter
from collections.abc import Iterator

from gleanery.explore.pages.segments import HEADINGS
from gleanery.explore.survey.groups import Sampled
from gleanery.learn.normalise import plain_once
from gleanery.learn.trials import run_trial
from gleanery.recipe import Recipe
from gleanery.values import Format, find

_NOUNS = {"money": "prices", "date": "dates"}
_LONGEST = 80
_MANY, _FAIR_SHARE = 8, 0.15


def doubts_about_rest(recipe: Recipe, page: Sampled) -> Iterator[str]:
    """Yield a line if the records have prices or dates, and the page has many more outside their blocks."""
    if all(field.type not in _NOUNS for field in recipe.schema.fields.values()):
        return
    trial, format = run_trial(recipe, [page.reread()]), Format(recipe.language)
    (records,), within = trial.records, "\n".join(trial.blocks[0])
    usual = (name for name in recipe.schema.fields if 2 * sum(name in it.text for it in records) > len(records))
    types = {recipe.schema.fields[name].type for name in usual}
    # A card recommends another record, a link is a filter, and a heading is inherited by the records under it.
    own = (it for it in page.segments.pieces if it.zone == "own" and not it.href and it.tag not in HEADINGS)
    texts = Counter(piece.text for piece in own if len(piece.text) <= _LONGEST)
    read = {text for record in records for text in record.text.values() if isinstance(text, str)}
    for type in filter(types.__contains__, _NOUNS):
        typed = (text for text in texts if (found := find(type, text, format)) and found.marked)
        inside = {text: within.count(plain_once(text)) or texts[text] * (text in read) for text in typed}
        outside = Counter({text: texts[text] for text in inside}) - Counter(inside)
        if outside.total() >= max(_MANY, _FAIR_SHARE * len(records)):
            yield (
                f"{page.url} has {outside.total()} more {_NOUNS[type]} outside the list that was read, such as "
                f'"{outside.most_common(1)[0][0]}". If those are records too, widen `records` in the recipe.'
            )
