"""Chooses among a survey's hypotheses: which pages are targets, and in what shape."""

from statistics import fmean

from gleanery.explore.survey.cards import Cards
from gleanery.explore.survey.companions import companions_among
from gleanery.explore.survey.groups import FAIR_SHARE, FEW, MIN_FOUND, SURE, WELL_FOUND, Group, Sampled
from gleanery.explore.survey.hypotheses import Layout, pages_linked, read
from gleanery.explore.survey.layouts import RecordLayouts
from gleanery.explore.survey.places import Places, folder_above
from gleanery.explore.survey.reader import SampleReader
from gleanery.explore.urls.languages import without_language
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.scope import is_front_page
from gleanery.learn.trials import telling, telling_fields

_RULED_OUT = 0.02
_LONG_PAGE = 60  # pieces of text
_NEARLY_AS_GOOD = 0.7
_FAR_MORE = 4
_SERIES = 8  # pages
_PLAINLY = 0.15


class Choice:
    def __init__(self, groups: list[Group], layout: Layout, reader: SampleReader, sample_size: int) -> None:
        self._all, self._groups = groups, [group for group in groups if group.trial]
        self._layout, self._reader, self._schema = layout, reader, reader.schema
        self._places, self._layouts = Places(layout, reader), RecordLayouts(self._groups, layout, reader)
        self._cards = Cards(self._groups, layout, reader, self._layouts, self.standing)
        self._series = min(FEW, sample_size / 10)

    def make(self) -> tuple[Group | None, Group | None, Group | None]:
        """Mark the targets. Return the best of them, their own pages, and the runner-up."""
        liked = [group for group in self._groups if any(page.liked for page in group.pages)]
        in_shape = self._in_asked_shape(liked)
        standing_in = [own for group in in_shape for own in self._in_start_language(group)]
        likely = list(dict.fromkeys(standing_in))
        if standing_in != in_shape:  # what else stands elsewhere is in the other language too
            likely = list(filter(self._places.is_near, likely))
        likely = self._without_other_sections(likely) or self._named_lists()
        best, own_pages = None, None
        while best is None and (first := self._best_of(liked or likely)):
            best, own_pages = self._cards.joined(first, likely, may_change=not liked)
            if best is None:
                likely.remove(first)
        if best is None:
            return None, None, None
        for group in self._layouts.of(best, likely, is_given=bool(liked)):
            group.verdict = "target"
        self._layouts.add_readable(self._all, best)
        if not best.is_list:
            self._take_out(self._front_pages(best))
            rest = [page for group in self._all if group.verdict != "target" for page in group.pages]
            self._take_out(companions_among(self._targets(), best, rest))
        for group in liked:
            if group.is_list == best.is_list:
                group.verdict, group.note = "target", "has a page given with --like"
        if own_pages:
            own_pages.note = "the records' own pages"
        others = (
            group
            for group in self._groups
            if group.verdict != "target"
            and group.pages  # the targets may have taken them all
            and group is not own_pages
            and (all(map(self._places.stands_alone, (group, best))) if group.is_list else len(group.pages) >= FEW)
            and group.completeness >= _NEARLY_AS_GOOD * best.completeness
        )
        return best, own_pages, max(others, key=self.standing, default=None)

    def _targets(self) -> list[Sampled]:
        return [page for group in self._all if group.verdict == "target" for page in group.pages]

    def _front_pages(self, best: Group) -> set[Sampled]:
        """It may show a record, or the newest. Where records have pages in folders, it is none itself."""
        are_in_folders = sum(len(parse_url(page.url).segments) > 1 for page in best.pages) >= FEW
        return {page for page in self._targets() if are_in_folders and is_front_page(page.url) and not page.liked}

    def _take_out(self, pages: set[Sampled]) -> None:
        for group in [group for group in self._all if group.verdict == "target"]:
            if others := [page for page in group.pages if page in pages]:
                group.pages = [page for page in group.pages if page not in pages]
                self._all.append(Group(others))
        self._all[:] = [group for group in self._all if group.pages]

    def _in_asked_shape(self, liked: list[Group]) -> list[Group]:
        """Return the groups that may hold records. Pages that look like the other shape serve if no others do."""
        if self._schema.per_page is None:
            return list(filter(self._may_hold_records, self._groups))
        is_list = self._schema.per_page == "many"
        natural = [group for group in self._groups if group.is_list == is_list and self._may_hold_records(group)]
        for group in liked if natural else self._groups:
            if group.is_list != is_list:
                read(group, self._reader.trial(group.pages, is_list=is_list), self._layout, self._reader)
        return natural or list(filter(self._may_hold_records, self._groups))

    def _in_start_language(self, group: Group) -> list[Group]:
        """From a start at `/ja/films/`, the films at `/films/` stand for those there, though they may read better."""
        folder = without_language(folder_above(group.pages[0]))
        if not folder or self._places.is_near(group) or without_language(self._layout.folder) == self._layout.folder:
            return [group]
        near = (
            other
            for other in self._groups
            if other.records and other.is_list == group.is_list and self._places.is_near(other)
        )
        return [it for it in near if without_language(folder_above(it.pages[0])) == folder] or [group]

    def _without_other_sections(self, likely: list[Group]) -> list[Group]:
        """From a start at a list that is called "Talks", the publications are not meant, however well they read."""
        places = self._places
        if not any(places.is_start_list(g) and g.records >= FEW and places.is_index(g) for g in self._groups):
            return likely
        return [g for g in likely if places.is_near(g) or places.is_listed(g) or not places.has_other_kinds(g)]

    def _named_lists(self) -> list[Group]:
        """Return the lists that the user or the site points at, and in which many fields are sure of their columns."""

        def is_read(group: Group) -> bool:
            assert group.trial
            sure = sum((rule.confidence or 0) >= WELL_FOUND for rule in group.trial.recipe.fields.values())
            return group.records >= 2 * FEW and sure >= max(2, len(self._schema.fields) / 2)

        lists = (group for group in self._groups if group.is_list)
        return [g for g in lists if (self._places.is_start_list(g) or self._places.is_index(g)) and is_read(g)]

    def _best_of(self, groups: list[Group]) -> Group | None:
        """Records on the start page or under its path win over others that are not plainly better."""
        groups = self._of_the_named_kind(self._without_lone_pages(groups))
        best = max(groups, key=self.standing, default=None)
        near = max(
            (g for g in groups if self._places.is_near(g) or self._places.is_start_list(g)),
            key=self.standing,
            default=None,
        )
        if not best or not near:
            return best
        # A card with several links may be joined to the wrong page, or to none.
        is_unjoined = near.is_list and pages_linked([near], self._layout, self._reader).isdisjoint(best.keys)
        if is_unjoined and self._places.is_listed(best) and best.completeness > near.completeness + _PLAINLY:
            return best
        is_more = near.completeness >= WELL_FOUND and near.records > best.records
        return near if is_more or near.completeness >= _NEARLY_AS_GOOD * best.completeness else best

    def _without_lone_pages(self, groups: list[Group]) -> list[Group]:
        """With no like pages to compare, a search form passes for a record. So it serves only if no series does."""
        series = [g for g in groups if g.records >= FEW or not self._layout.starts.isdisjoint(g.keys)]
        fair = (g.completeness >= FAIR_SHARE or self._reader.signs(g.pages).named >= SURE for g in series)
        return series if any(fair) else groups

    def _of_the_named_kind(self, groups: list[Group]) -> list[Group]:
        """Where a section is named for the schema's kind, leave out the others, unless they are far better."""
        if any(map(self._is_named_series, groups)):
            # A list's fields are sure of any short texts, so one that nothing names is no rival for such pages.
            groups = [g for g in groups if not g.is_list or self._is_pointed_at(g, groups) or self._labelled_texts(g)]
        enough = FAIR_SHARE * max((group.completeness for group in groups), default=0)
        named = [g for g in groups if g.records >= FEW and g.completeness >= enough and self._places.is_named(g)]
        if not named:
            return groups
        far_better = max(group.completeness for group in named) / _NEARLY_AS_GOOD
        alike = [g for g in groups if not self._places.has_other_kinds(g) and self._is_more_of(g, named)]
        if not any(map(self._places.is_near, named)):  # from a start at `/treks/`, those are the tours that are meant
            alike += [g for g in groups if self._places.is_near(g) and not g.is_list and len(g.pages) >= _SERIES]
        return [g for g in groups if g in named or g in alike or (g.completeness > far_better and g.telling_fields)]

    def _is_named_series(self, group: Group) -> bool:
        is_series = not group.is_list and len(group.pages) >= _SERIES and self._reader.named_share(group.found) >= SURE
        return is_series and self._places.is_named(group)

    def _is_pointed_at(self, cards: Group, groups: list[Group]) -> bool:
        """Whether the user started at the list, or it has far more records than any pages, or names their kind."""
        places, most = self._places, max(g.records for g in groups if not g.is_list)
        is_named = places.is_index(cards) or places.share_named(cards, "ours") > 0
        return places.is_start_list(cards) or is_named or cards.records > _FAR_MORE * most

    def _is_more_of(self, group: Group, named: list[Group]) -> bool:
        """Whether it has far more records, or is the pages that the user's list or a named one links to."""
        if self._layout.is_specific and self._places.is_listed(group):
            return True
        linked = pages_linked([each for each in named if each.is_list], self._layout, self._reader)
        return not linked.isdisjoint(group.keys) or group.records > _FAR_MORE * max(each.records for each in named)

    def standing(self, group: Group) -> float:
        """A wrong kind of page gives some fields too, so to be complete counts for much more than to be many."""
        signs = self._reader.signs(group.pages)
        listed = not self._layout.listed.isdisjoint(group.keys)
        prior = (1 + signs.named) * (1 + (1 if self._layout.is_specific else 0.3) * listed)
        prior *= 0.2 + self._reader.names_fit(group.trial)
        prior *= 0.4 + 0.6 * min(1.0, self._reader.named_share(group.found) / WELL_FOUND)
        if not group.is_list:
            prior *= (1 - 0.6 * signs.other) * (1 if signs.ours is None else 0.7 + signs.ours)
        return float(prior * group.completeness**3 * group.records**0.3)

    def _may_hold_records(self, group: Group) -> bool:
        if not group.records or max(group.found.values()) < MIN_FOUND:
            return False
        signs, found = self._reader.signs(group.pages), group.telling_fields
        if not group.is_list:
            if (signs.ours or 0) >= SURE:
                return True
            if len(group.pages) < self._series:  # among many pages, one or two fit by chance
                return found >= FEW
            # A long page has something like most fields: a shop has an address, and a sum that might be a salary.
            is_long = fmean(len(page.segments.pieces) for page in group.pages) >= _LONG_PAGE
            is_other_kind = signs.other >= 0.5 or (signs.ours is not None and signs.ours < _RULED_OUT)
            is_vague = is_long and is_other_kind and signs.named < SURE and group.completeness < WELL_FOUND
            if is_vague and len(self._labelled_texts(group)) < 2:
                return False
        is_listed = self._layout.is_specific and not self._layout.listed.isdisjoint(group.keys)
        if (is_listed or self._places.is_near(group)) and fmean(
            share >= MIN_FOUND for share in group.found.values()
        ) > 0.5:
            return True  # the user has pointed at these pages
        shares = [group.found[name] for name in telling_fields(self._schema)]
        if (sought := len(shares)) > 1 and not group.is_list and min(shares) >= MIN_FOUND:
            return True  # in a language whose labels say nothing, each is a guess, but not all are there by chance
        # Of several telling fields one alone proves nothing, unless the user or the site points at it.
        sure = [self._schema.fields[name] for name in telling_fields(self._schema) if group.found[name] >= WELL_FOUND]
        texts = (field.name for field in sure if field.type == "text" and telling(field, self._schema) == 1)
        rules = group.trial.recipe.fields if group.trial else {}
        is_named = not group.is_list and any(
            (group.found[name] >= SURE and not rules[name].label) or name in self._labelled_texts(group)
            for name in texts
        )
        needed = min(sought, 1 if sought <= 2 or is_named or (sure and self._places.is_near(group)) else 2)
        has_their_names = self._reader.kind.is_of_people and self._reader.names_fit(group.trial) >= FAIR_SHARE
        is_of_kind = signs.named >= SURE or has_their_names or self._places.is_indexed(group)
        return found >= needed - is_of_kind - (signs.named >= SURE and not group.is_list)

    def _labelled_texts(self, group: Group) -> set[str]:
        """Return the telling text fields that were found, and that the pages have a word for.

        An amount or a date is found by its type alone, and so says less of the kind of page.
        """
        fields = list(self._schema.fields.values())
        labelled = (fields[at] for page in group.pages[:FEW] for at in self._reader.labels_on(page))
        texts = (field.name for field in labelled if field.type == "text" and telling(field, self._schema) == 1)
        return {name for name in texts if group.found[name] >= MIN_FOUND}
