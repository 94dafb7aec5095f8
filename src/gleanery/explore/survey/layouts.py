"""Finds the other layouts of a site's records: the groups that hold the same records as the best one."""

from statistics import fmean

from gleanery.explore.survey.groups import FAIR_SHARE, FEW, NEARLY_ALL, SURE, WELL_FOUND, Group, Sampled
from gleanery.explore.survey.hypotheses import MIN_SHARE, SAME_RECORDS, Layout, section_of
from gleanery.explore.survey.places import Places, folder_above
from gleanery.explore.survey.reader import SampleReader
from gleanery.learn.trials import share_of


class RecordLayouts:
    def __init__(self, tried: list[Group], layout: Layout, reader: SampleReader) -> None:
        self._groups, self._layout, self._reader, self._schema = tried, layout, reader, reader.schema
        self._places = Places(layout, reader)

    def of(self, best: Group, likely: list[Group], *, is_given: bool = False) -> list[Group]:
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
            share = share_of(self._schema, group.found, best.found)
            if not group.is_list and share < SAME_RECORDS and group.previews(best) and not best.previews(best):
                return False
            near = sections if not is_named or self._places.is_named(group) else set()
            is_alike = fmean(shapes[page.key] in usual or section_of(page) in near for page in group.pages) > 0.5
            # The user's own list may have workshops beside its talks.
            is_pointed_at = self._layout.is_specific and self._places.is_listed(group) and self._places.is_listed(best)
            if is_alike and self._has_names(group) and (is_pointed_at or (is_section and self._is_sparse(group, best))):
                return True
            if is_alike and (group in likely or not group.is_list):
                if group.is_list and is_named and not self._places.share_named(group, "ours"):
                    return share >= NEARLY_ALL and self._places.stands_alone(group)
                return share >= (SAME_RECORDS if group.is_list else FAIR_SHARE)
            if self._places.has_other_kinds(group) and not self._places.has_other_kinds(best):
                return False  # a blog's posts have a title, an author and a text too
            if not group.is_list and group.lists(best) and not best.lists(best):
                return False  # read as one record, a list of them has all their fields
            is_series = group.is_list or len(group.pages) >= FEW or (group.telling_fields >= 2 and not is_named)
            if is_given or group not in likely or not is_series or share < SAME_RECORDS + 0.15:
                return False
            # Elsewhere on the site, other things have some of the same fields: an actor has a year, and a list.
            if share >= NEARLY_ALL and group.telling_fields >= 2:
                return True
            named, ours = (set().union(*map(reader.labels_on, each.pages[:FEW])) for each in (group, best))
            is_renamed = reader.signs(best.pages).named >= SURE > reader.signs(group.pages).named
            needed = NEARLY_ALL if is_renamed and not is_pointed_at else SAME_RECORDS
            return len(named & ours) >= needed * len(ours) and share >= needed

        rivals = (group for group in self._groups if group is not best and group.is_list == best.is_list)
        return [best, *(group for group in rivals if self._places.is_in_reach(group, best) and is_layout(group))]

    def add_readable(self, groups: list[Group], best: Group) -> None:
        """Take the pages beside the targets that the targets' rules read, whatever their own groups' trials gave."""
        targets = [group for group in self._groups if group.verdict == "target"]
        folders = {folder_above(page) for group in targets for page in group.pages}
        trials = [group.trial for group in targets if group.trial]
        shapes = {self._layout.shapes[page.key] for page in best.pages}
        is_named, keys = (
            not best.is_list and self._places.is_named(best),
            {key for group in targets for key in group.keys},
        )
        is_start_list = self._layout.is_specific and self._places.is_listed(best) and () not in folders
        items = self._layout.listed if is_start_list else set()

        def is_read(page: Sampled, group: Group) -> bool:
            is_beside = folder_above(page) in folders
            if not (is_beside or self._is_twin(group, best)):
                return False
            share = max(share_of(self._schema, self._reader.result(page, it).found, best.found) for it in trials)
            if share >= SAME_RECORDS:
                return True
            # Among the records of a section that is named for them, or of the start's list, some have only a name.
            is_alike = is_named and (self._layout.shapes[page.key] in shapes or share >= MIN_SHARE)
            is_alike |= page.key in items
            is_item = is_beside and is_alike and not page.lists(keys)
            return is_item and any(self._reader.has_name(page, trial) for trial in trials)

        for group in list(groups) if best.telling_fields else ():
            if best.is_list:
                is_other = group.is_list and self._places.is_named(best) and self._places.has_other_kinds(group)
            else:  # a page or two with the records' template or URLs pass for a list if they lack a field
                is_alike = group.template == best.template or self._layout.shapes[group.pages[0].key] in shapes
                is_other = group.is_list and (not is_alike or len(group.pages) >= FEW)
            is_other |= self._places.is_index_of(group, best) or not self._places.is_in_reach(group, best)
            # The rules of a poor list read something in any page's bullet points.
            is_other |= best.is_list and not (best.is_well_read or group.continues(best))
            if (
                group.verdict != "target"
                and not is_other
                and (pages := [it for it in group.pages if is_read(it, group)])
            ):
                groups.append(Group(pages, best.trial, best.found, verdict="target"))
                group.pages = [page for page in group.pages if page not in pages]
        groups[:] = [group for group in groups if group.pages]

    def _is_twin(self, group: Group, best: Group) -> bool:
        """Whether only its folder's name sets it apart from pages that have many telling fields: houses from flats."""
        is_one_template = bool(best.template) and group.template[:1] == best.template[:1]
        return (
            is_one_template and best.telling_fields >= FEW and not (best.is_list or self._places.has_other_kinds(group))
        )

    def _is_sparse(self, group: Group, best: Group) -> bool:
        """Whether these only leave out some fields: they have the records' template, or are a series like theirs."""
        folders = [set(map(folder_above, each.pages)) for each in (group, best)]
        is_series = len(group.pages) >= 2 * FEW and (folders[0] <= folders[1] - {()} or group.telling_fields > 0)
        return (
            (group.template == best.template or is_series)
            and not best.is_list
            and (best.lists(best) or not group.lists(best))
        )

    def _has_names(self, group: Group) -> bool:
        return self._reader.named_share(group.found) >= WELL_FOUND
