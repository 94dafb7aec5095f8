"""Says when a survey may have taken the wrong pages or the wrong list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from gleanery.explore.pages.naming import KindName, Naming
from gleanery.explore.pages.segments import HEADINGS
from gleanery.explore.survey.groups import FEW, MIN_FOUND, WELL_FOUND, Group, Sampled
from gleanery.explore.survey.places import folder_above
from gleanery.explore.survey.verdict import Decision
from gleanery.explore.urls.languages import without_language
from gleanery.explore.urls.patterns import parse_url
from gleanery.learn.implied_types import as_sought
from gleanery.learn.normalise import plain_once
from gleanery.learn.trials import run_trial, telling
from gleanery.recipe import Recipe
from gleanery.values import Format, find

_MANY_PAGES = 15
_UNSURE = 0.5
_SEVERAL = 2
_LITTLE = 0.45
_FAR_MORE, _MANY_TIMES = 2, 4
_NOUNS = {"money": "prices", "date": "dates"}
_LONGEST = 80
_MANY, _FAIR_SHARE = 8, 0.15
_LIKE = "If other pages are meant, give one with --like URL."
_EXAMPLES = "Compare a few records with their pages, and if they are wrong, show one with --examples."


def doubts_about_pages(decision: Decision, starts: set[str], known_pages: int) -> Iterator[str]:
    """Yield a line for each sign that other pages than the targets are meant. Pages that the user gave are meant."""
    targets = [group for group in decision.groups if group.verdict == "target"]
    if not decision.best or any(page.liked for group in targets for page in group.pages):
        return
    url = decision.best.pages[0].url
    if _are_few(targets, starts) and known_pages >= _MANY_PAGES:
        yield f"The site has many pages, but hardly any besides {url} seems to hold a record. {_LIKE}"
    elif decision.runner_up and decision.is_close:
        other = decision.runner_up.pages[0].url
        yield f"Pages such as {other} fit the schema about as well as those taken, such as {url}. {_LIKE}"
    elif larger := next(_larger_with_more(decision, sum(group.records for group in targets)), None):
        group, name = larger
        yield f"Far more pages, such as {group.pages[0].url}, seem to have the {name} that {url} lacks. {_LIKE}"


def _larger_with_more(decision: Decision, taken: float) -> Iterator[tuple[Group, str]]:
    """Yield each far larger series of pages that was passed over, with a telling field that the targets lack."""
    assert decision.best and decision.best.trial
    schema, found = decision.best.trial.recipe.schema, decision.best.found
    lacking = [name for name, field in schema.fields.items() if telling(field, schema) == 1 and not found[name]]
    for group in decision.groups:
        is_passed_over = group.verdict == "other" and group is not decision.own_pages and not group.is_list
        if is_passed_over and len(group.pages) >= FEW and group.records > _MANY_TIMES * taken:
            yield from ((group, name) for name in lacking if group.found[name] >= MIN_FOUND)


def doubts_about_fields(decision: Decision) -> Iterator[str]:
    """Yield a line if little of the schema was read. Of a long schema, a few telling fields are enough."""
    groups = [group for group in (decision.best, decision.own_pages) if group and group.trial]
    if not groups or not groups[0].trial or any(group.telling_fields >= FEW for group in groups):
        return
    found = {name: max(group.found[name] for group in groups) for name in groups[0].trial.recipe.schema.fields}
    poor = [name for name, share in found.items() if share < WELL_FOUND]
    if fmean(found.values()) < _LITTLE and len(poor) >= _SEVERAL:
        url = groups[0].pages[0].url
        yield f"Little of the schema was found on pages such as {url}: hardly any {' or '.join(poor[:FEW])}. {_LIKE}"


def doubts_about_unlisted(decision: Decision, landings: Mapping[str, str]) -> Iterator[str]:
    """For a site that was seen whole, when lists say which records there are: yield a line if they leave some out."""
    lists = (page for group in decision.groups if group.verdict == "target" for page in group.pages)
    linked = {landings.get(key, key) for page in lists for key in page.links}
    own = decision.own_pages.pages if decision.own_pages else []
    listed = {page.content for page in own if page.key in linked}
    if unlisted := [page for page in own if page.content not in listed]:
        yield (
            f"{len(unlisted)} of the records' own pages, such as {unlisted[0].url}, are in no list and were left out. "
            "To read the pages and not the lists, add `per_page: one` to the schema."
        )


def doubts_about_sections(decision: Decision, kind: KindName) -> Iterator[str]:
    """Yield a line if the targets' URLs don't tell their kind, and the site lists many of them as things of another."""
    if not (best := decision.best) or best.is_list or kind.in_folders(folder_above(best.pages[0])):
        return
    targets = {key for group in decision.groups if group.verdict == "target" for key in group.keys}
    lists: dict[Naming, list[Sampled]] = defaultdict(list)
    for page in (page for group in decision.groups for page in group.pages if page.lists(targets)):
        lists[kind.in_folders(page.list_url.segments)].append(page)
    ours, others = ({key for page in lists[naming] for key in page.links} & targets for naming in ("ours", "other"))
    if ours and len(others - ours) >= max(FEW, MIN_FOUND * len(targets)):
        start = min((page.url for page in lists["ours"]), key=len)
        yield (
            f"{len(others - ours)} of the pages taken are listed only in other sections, such as "
            f"{lists['other'][0].url}. To leave them out, start at {start}."
        )


def doubts_about_languages(decision: Decision) -> Iterator[str]:
    """Yield a line if records stand twice, under a language's folder and without it or under another's."""
    pages = (page for group in decision.groups if group.verdict == "target" for page in group.pages)
    folders: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for path in (parse_url(page.url).segments for page in pages):
        rest = without_language(path) or path
        folders[rest].add("" if rest == path else path[0])
    twice = Counter(folder for each in folders.values() if len(each) > 1 for folder in sorted(each)[1:])
    for folder, count in twice.most_common(1):
        if count >= FEW:
            yield f"Pages under /{folder}/ seem to be translations of others. To leave them out: --exclude /{folder}/"


def doubts_about_scope(decision: Decision, starts: set[str], listed: set[str]) -> Iterator[str]:
    """For a start URL that picks one part of a site, when the records come from all of it."""
    targets = {key for group in decision.groups if group.verdict == "target" for key in group.keys}
    is_index = decision.best and not decision.best.is_list and starts.isdisjoint(targets)
    if is_index and FEW <= len(targets & listed) < len(targets) / _FAR_MORE:
        yield "The start page lists some records, but the whole site's were taken. For only its own, use --list-only."


def doubts_about_rest(recipe: Recipe, page: Sampled) -> Iterator[str]:
    """Yield a line if the records have prices or dates, and the page has many more outside their blocks."""
    sought = {name: field.type for name, field in as_sought(recipe).fields.items()}
    if _NOUNS.keys().isdisjoint(sought.values()):
        return
    trial, format = run_trial(recipe, [page.reread()]), Format(recipe.language)
    (records,), within = trial.records, "\n".join(trial.blocks[0])
    usual = (name for name in recipe.schema.fields if 2 * sum(name in it.text for it in records) > len(records))
    types = {sought[name] for name in usual}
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


def doubts_about_rules(recipe: Recipe) -> Iterator[str]:
    """Yield a line if the recipe as a whole is a guess. One unsure field among sure ones is no such sign."""
    learned = [rule.confidence for rule in recipe.fields.values() if not rule.is_blank and rule.confidence is not None]
    if recipe.records and not recipe.records.pinned and (recipe.records.confidence or 1) < _UNSURE:
        yield f"It is not sure that the list that was read holds the schema's records. {_EXAMPLES}"
    elif learned and fmean(confidence < _UNSURE + 0.1 for confidence in learned) > 0.5:
        yield f"Most of the fields that were found are guesses. {_EXAMPLES}"
    elif lacking := _lacking_fields(recipe):
        yield f"The pages that were read have only what most pages have, and no {' or '.join(lacking)}. {_LIKE}"


def _lacking_fields(recipe: Recipe) -> list[str]:
    """Return the fields that tell the schema's records from other pages, if there are several and none was found."""
    schema, rules = recipe.schema, (recipe.fields, *recipe.linked.values())
    names = [name for name, field in schema.fields.items() if telling(field, schema) == 1]
    found = (of[name] for of in rules for name in names if name in of and not of[name].is_blank)
    return [] if len(names) < _SEVERAL or any((rule.confidence or 1) >= _UNSURE for rule in found) else names[:FEW]


def _are_few(targets: list[Group], starts: set[str]) -> bool:
    return sum(group.records for group in targets) < FEW and all(starts.isdisjoint(group.keys) for group in targets)
