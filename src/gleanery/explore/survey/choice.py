"""Chooses among a survey's hypotheses: which pages are targets, and in what shape."""

from statistics import fmean

from gleanery.explore.listings import list_of, without_language
from gleanery.explore.survey.cards import have_further_pages, only_on_cards
from gleanery.explore.survey.groups import FEW, MIN_FOUND, Group, Sampled
from gleanery.explore.survey.hypotheses import SAME_RECORDS, Layout, pages_linked, read, section_of
from gleanery.explore.survey.places import Places
from gleanery.explore.survey.reader import SampleReader
from gleanery.explore.urls.patterns import parse_url
from gleanery.explore.urls.scope import is_front_page
from gleanery.learn.own_links import is_overruled
from gleanery.learn.trials import completeness, is_prose, share_of, telling, telling_fields

_WELL_FOUND = 0.5
_FAIR_SHARE = 0.4
_SURE = 0.75
_RULED_OUT = 0.02
_LONG_PAGE = 60  # pieces of text
_NEARLY_AS_GOOD = 0.7
_NEARLY_ALL = 0.9
_WORTH_A_JOIN = 0.07
_SURER = 0.2
_FAR_MORE = 4


class Choice:
    def __init__(self, groups: list[Group], layout: Layout, reader: SampleReader, sample_size: int) -> None:
        self._all, self._groups = groups, [group for group in groups if group.trial]
        self._layout, self._reader, self._schema = layout, reader, reader.schema
        self._places = Places(layout, reader)
        self._series = min(FEW, sample_size / 10)

    def make(self) -> tuple[Group | None, Group | None, Group | None]:
        """Mark the targets. Return the best of them, their own pages, and the runner-up."""
        liked = [group for group in self._groups if any(page.liked for page in group.pages)]
        in_shape = self._in_asked_shape(liked)
        likely = list(dict.fromkeys(own for group in in_shape for own in self._in_start_language(group)))
        best, own_pages = None, None
        refuted: list[Group] = []
        while best is None and (first := self._best_of(liked or likely)):
            best, own_pages = self._joined(first, likely, may_change=not liked)
            if best is None:
                likely.remove(first)
                refuted.append(first)
        # With no rival left, a list that is called by the records' name is theirs, however bare their own pages are.
        if best is None and (named := [group for group in refuted if self._reader.signs(group.pages).named > 0.5]):
            best, own_pages = self._joined(named[0], likely := [*likely, named[0]], may_change=False)
        if best is None:
            return None, None, None
        for group in self._layouts_of(best, likely, is_given=bool(liked)):
            group.verdict = "target"
        self._add_readable(best)
        self._take_out_front_page(best)
        for group in liked:
            if group.is_list == best.is_list:
                group.verdict, group.note = "target", "has a page given with --like"
        if own_pages:
            own_pages.note = "the records' own pages"
        others = (
            group
            for group in self._groups
            if group.verdict != "target"
            and group is not own_pages
            and (self._stands_alone(group) and self._stands_alone(best) if group.is_list else len(group.pages) >= FEW)
            and group.completeness >= _NEARLY_AS_GOOD * best.completeness
        )
        return best, own_pages, max(others, key=self.standing, default=None)

    def _stands_alone(self, group: Group) -> bool:
        """Whether it is a list whose records have no pages, so that it can't be another view of the same records."""
        return group.is_list and not pages_linked([group], self._layout, self._reader)[0]

    def _add_readable(self, best: Group) -> None:
        """Take the pages beside the targets that the targets' rules read, whatever their own groups' trials gave."""
        targets = [group for group in self._groups if group.verdict == "target"]
        folders = {_folder_of(page) for group in targets for page in group.pages}
        trials = [group.trial for group in targets if group.trial]
        shapes = {self._layout.shapes[page.key] for page in best.pages}
        is_named, keys = (
            not best.is_list and self._places.is_named(best),
            {key for group in targets for key in group.keys},
        )
        is_start_list = self._layout.is_specific and self._places.is_listed(best) and () not in folders
        items = self._layout.listed if is_start_list else set()

        def is_read(page: Sampled) -> bool:
            if _folder_of(page) not in folders:
                return False
            found = [self._reader.result(page, trial).found for trial in trials]
            if any(share_of(self._schema, each, best.found) >= SAME_RECORDS for each in found):
                return True
            # Among the records of a section that is named for them, or of the start's list, some have only a name.
            is_alike = (is_named and self._layout.shapes[page.key] in shapes) or page.key in items
            return is_alike and not page.lists(keys) and any(self._reader.has_name(page, trial) for trial in trials)

        for group in list(self._all) if best.telling_fields else ():
            is_other = group.is_list and (
                not best.is_list or (self._places.is_named(best) and self._places.has_other_kinds(group))
            )
            is_other |= self._places.is_index_of(group, best) or not self._places.is_in_reach(group, best)
            # The rules of a poor list read something in any page's bullet points.
            is_other |= best.is_list and not (best.is_well_read or group.continues(best))
            if group.verdict != "target" and not is_other and (pages := list(filter(is_read, group.pages))):
                self._all.append(Group(pages, best.trial, best.found, verdict="target"))
                group.pages = [page for page in group.pages if page not in pages]
        self._all[:] = [group for group in self._all if group.pages]

    def _take_out_front_page(self, best: Group) -> None:
        """It may show a record, or the newest. Where records have pages in folders, it is none itself."""
        if best.is_list or sum(len(parse_url(page.url).segments) > 1 for page in best.pages) < FEW:
            return
        for group in [group for group in self._all if group.verdict == "target"]:
            if front := [page for page in group.pages if is_front_page(page.url) and not page.liked]:
                group.pages = [page for page in group.pages if page not in front]
                self._all.append(Group(front))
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
        folder = without_language(_folder_of(group.pages[0]))
        if not folder or self._places.is_near(group) or without_language(self._layout.folder) == self._layout.folder:
            return [group]
        near = (
            other
            for other in self._groups
            if other.records and other.is_list == group.is_list and self._places.is_near(other)
        )
        return [it for it in near if without_language(_folder_of(it.pages[0])) == folder] or [group]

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
        is_more = near.completeness >= _WELL_FOUND and near.records > best.records
        return near if is_more or near.completeness >= _NEARLY_AS_GOOD * best.completeness else best

    def _without_lone_pages(self, groups: list[Group]) -> list[Group]:
        """With no like pages to compare, a search form passes for a record. So it serves only if no series does."""
        series = [g for g in groups if g.records >= FEW or not self._layout.starts.isdisjoint(g.keys)]
        fair = (g.completeness >= _FAIR_SHARE or self._reader.signs(g.pages).named >= _SURE for g in series)
        return series if any(fair) else groups

    def _of_the_named_kind(self, groups: list[Group]) -> list[Group]:
        """Where a section is named for the schema's kind, leave out the others, unless they are far better."""
        enough = _FAIR_SHARE * max((group.completeness for group in groups), default=0)
        named = [g for g in groups if g.records >= FEW and g.completeness >= enough and self._places.is_named(g)]
        if not named:
            return groups
        far_better = max(group.completeness for group in named) / _NEARLY_AS_GOOD
        alike = [g for g in groups if not self._places.has_other_kinds(g) and self._is_more_of(g, named)]
        return [g for g in groups if g in named or g in alike or (g.completeness > far_better and g.telling_fields)]

    def _is_more_of(self, group: Group, named: list[Group]) -> bool:
        """Whether it has far more records, or is the pages that a named list links to."""
        linked = pages_linked([each for each in named if each.is_list], self._layout, self._reader)[0]
        return not linked.isdisjoint(group.keys) or group.records > _FAR_MORE * max(each.records for each in named)

    def standing(self, group: Group) -> float:
        """A wrong kind of page gives some fields too, so to be complete counts for much more than to be many."""
        signs = self._reader.signs(group.pages)
        listed = not self._layout.listed.isdisjoint(group.keys)
        prior = (1 + signs.named) * (1 + (1 if self._layout.is_specific else 0.3) * listed)
        prior *= 0.2 + self._reader.names_fit(group.trial)
        prior *= 0.4 + 0.6 * min(1.0, self._reader.named_share(group.found) / _WELL_FOUND)
        if not group.is_list:
            prior *= (1 - 0.6 * signs.other) * (1 if signs.ours is None else 0.7 + signs.ours)
        return float(prior * group.completeness**3 * group.records**0.3)

    def _may_hold_records(self, group: Group) -> bool:
        if not group.records or max(group.found.values()) < MIN_FOUND:
            return False
        signs, found, labelled = self._reader.signs(group.pages), group.telling_fields, self._labelled_texts(group)
        if not group.is_list:
            if (signs.ours or 0) >= _SURE:
                return True
            if len(group.pages) < self._series:  # among many pages, one or two fit by chance
                return found >= FEW
            # A long page has something like most fields: a shop has an address, and a sum that might be a salary.
            is_long = fmean(len(page.segments.pieces) for page in group.pages) >= _LONG_PAGE
            is_other_kind = signs.other >= 0.5 or (signs.ours is not None and signs.ours < _RULED_OUT)
            is_vague = group.completeness < _WELL_FOUND and len(labelled) < 2
            if is_long and is_other_kind and signs.named < _SURE and is_vague:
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
        sure = [self._schema.fields[name] for name in telling_fields(self._schema) if group.found[name] >= _WELL_FOUND]
        texts = (field.name for field in sure if field.type == "text" and telling(field, self._schema) == 1)
        rules = group.trial.recipe.fields if group.trial else {}
        is_named = not group.is_list and any(
            name in labelled or (group.found[name] >= _SURE and not rules[name].label) for name in texts
        )
        needed = min(sought, 1 if sought <= 2 or is_named or (sure and self._places.is_near(group)) else 2)
        has_their_names = self._reader.kind.is_of_people and self._reader.names_fit(group.trial) >= _FAIR_SHARE
        is_of_kind = signs.named >= _SURE or has_their_names
        return found >= needed - is_of_kind - (signs.named >= _SURE and not group.is_list)

    def _labelled_texts(self, group: Group) -> set[str]:
        """Return the telling text fields that were found, and that the pages have a word for.

        An amount or a date is found by its type alone, and so says less of the kind of page.
        """
        fields = list(self._schema.fields.values())
        labelled = (fields[at] for page in group.pages[:FEW] for at in self._reader.labels_on(page))
        texts = (field.name for field in labelled if field.type == "text" and telling(field, self._schema) == 1)
        return {name for name in texts if group.found[name] >= MIN_FOUND}

    def _layouts_of(self, best: Group, likely: list[Group], *, is_given: bool = False) -> list[Group]:
        """Return the groups that hold the same records as `best`, in the same shape."""
        shapes, reader = self._layout.shapes, self._reader
        usual = {shapes[page.key] for page in best.pages}
        sections = {section_of(page) for page in best.pages} - {None}

        is_named = self._places.is_named(best)
        is_section = is_named or self._places.is_near(best)

        def is_layout(group: Group) -> bool:
            # One template may serve the events, the news and the blog. Then the URLs tell them apart.
            if (is_named and self._places.has_other_kinds(group)) or self._places.is_index_of(group, best):
                return False
            near = sections if not is_named or self._places.is_named(group) else set()
            is_alike = fmean(shapes[page.key] in usual or section_of(page) in near for page in group.pages) > 0.5
            # The user's own list may have workshops beside its talks.
            is_pointed_at = self._layout.is_specific and self._places.is_listed(group) and self._places.is_listed(best)
            if is_alike and self._has_names(group) and (is_pointed_at or (is_section and self._is_sparse(group, best))):
                return True
            share = share_of(self._schema, group.found, best.found)
            if is_alike and (group in likely or not group.is_list):
                if group.is_list and is_named and not self._places.share_named(group, "ours"):
                    return share >= _NEARLY_ALL and not pages_linked([group], self._layout, reader)[0]
                return share >= (SAME_RECORDS if group.is_list else _FAIR_SHARE)
            if self._places.has_other_kinds(group) and not self._places.has_other_kinds(best):
                return False  # a blog's posts have a title, an author and a text too
            if not group.is_list and group.lists(best) and not best.lists(best):
                return False  # read as one record, a list of them has all their fields
            is_series = group.is_list or len(group.pages) >= FEW or (group.telling_fields >= 2 and not is_named)
            if is_given or group not in likely or not is_series or share < SAME_RECORDS + 0.15:
                return False
            # Elsewhere on the site, other things have some of the same fields: an actor has a year, and a list.
            if share >= _NEARLY_ALL and group.telling_fields >= 2:
                return True
            named, ours = (set().union(*map(reader.labels_on, each.pages[:FEW])) for each in (group, best))
            is_renamed = reader.signs(best.pages).named >= _SURE > reader.signs(group.pages).named
            needed = _NEARLY_ALL if is_renamed and not is_pointed_at else SAME_RECORDS
            return len(named & ours) >= needed * len(ours) and share >= needed

        rivals = (group for group in self._groups if group is not best and group.is_list == best.is_list)
        return [best, *(group for group in rivals if self._places.is_in_reach(group, best) and is_layout(group))]

    def _is_sparse(self, group: Group, best: Group) -> bool:
        """Whether these have the records' template or are a series in their folder, and only leave out some fields."""
        folders = [set(map(_folder_of, each.pages)) for each in (group, best)]
        is_series = len(group.pages) >= 2 * FEW and folders[0] <= folders[1] - {()}
        return (
            (group.template == best.template or is_series)
            and not best.is_list
            and (best.lists(best) or not group.lists(best))
        )

    def _has_names(self, group: Group) -> bool:
        return self._reader.named_share(group.found) >= _WELL_FOUND

    def _joined(self, best: Group, likely: list[Group], *, may_change: bool) -> tuple[Group | None, Group | None]:
        """Where cards link to pages, read the pages alone, the cards alone, or both: whichever gives more.

        Return the targets and their own pages; no targets if the pages show that the cards are of another kind.
        """
        if self._schema.per_page:
            return best, None
        lists = [group for group in self._groups if group.is_list and group.records]
        singles = [group for group in self._groups if not group.is_list and group.records]
        pairs = [(best, pages) for pages in singles] if best.is_list else [(cards, best) for cards in lists]
        if not (pairs := [pair for pair in pairs if self._links_to(pair[0], pair[1], likely)]):
            return best, None
        cards, pages = max(
            pairs, key=lambda pair: self.standing(pair[1]) if best.is_list else self._join_worth(pair[0], best, likely)
        )
        if self._join_worth(cards, pages, likely) < pages.completeness + _WORTH_A_JOIN:
            if not best.is_list or (may_change and pages in likely):
                return pages, None
            is_sure = cards.completeness >= _WELL_FOUND and 2 * cards.records >= pages.records
            if may_change and not is_sure:
                return None, None
        adds = any(share >= max(MIN_FOUND, cards.found[name] + _SURER) for name, share in pages.found.items())
        assert cards.trial and pages.trial
        of_cards, of_pages = cards.trial.recipe.fields, pages.trial.recipe.fields
        adds |= any(is_overruled(of_cards[name], rule) for name, rule in of_pages.items() if name in of_cards)
        texts = (field for field in self._schema.fields.values() if is_prose(field, self._schema))
        # A card often has only the start of a long text.
        return cards, pages if adds or any(pages.found[field.name] >= MIN_FOUND for field in texts) else None

    def _links_to(self, cards: Group, pages: Group, likely: list[Group]) -> bool:
        linked, _ = pages_linked([cards], self._layout, self._reader)
        sampled = linked.intersection(self._layout.shapes)
        own = {key for group in self._layouts_of(pages, likely) for key in group.keys}
        return len(linked & pages.keys) >= min(FEW, len(pages.pages)) and len(linked & own) >= len(sampled) / FEW

    def _join_worth(self, cards: Group, pages: Group, likely: list[Group]) -> float:
        """Return the expected right values for each of the pages' records, if the cards said which records exist."""
        lists = self._layouts_of(cards, likely)
        linked, unlinked = pages_linked(lists, self._layout, self._reader)
        own = {key for group in self._layouts_of(pages, likely) for key in group.keys}
        if len(own & linked) < _SURE * len(linked.intersection(self._layout.shapes)):
            return 0.0  # the same cards list other things too
        covered = len(own & linked) / len(own)
        if covered >= MIN_FOUND and have_further_pages(lists, self._layout):
            covered = 1.0
        added = {name: cards.found[name] for name in only_on_cards(cards, pages, self._layout, self._reader)}
        both = completeness(self._schema, {**pages.found, **added})
        return covered * both + min(1.0, unlinked) * cards.completeness * (cards.completeness > _WELL_FOUND * both)


def _folder_of(page: Sampled) -> tuple[str, ...]:
    """A list's further pages stand where its first does."""
    return list_of(parse_url(page.url)).segments[:-1]
