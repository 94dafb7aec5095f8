"""Lays unsaved marks over a schema that was changed elsewhere in the meantime."""

from typing import Any

from gleanery.annotator.marks.links import free_name
from gleanery.annotator.marks.model import ROOT, Mark, Marks
from gleanery.annotator.marks.schema import fields_by_path
from gleanery.schema import Schema

_CHANGEABLE = Mark.model_fields.keys() - {"id", "parent", "saved_as", "kind"}


def merged(base: Marks, mine: Marks, theirs: Marks, schema: Schema | None) -> tuple[Marks, list[str]]:
    """Give `theirs` with each change that leads from `base` to `mine`, and a notice for each that conflicts.

    `theirs` are the marks of the present `schema`. Where both changed one thing, mine stands.
    """
    merge = _Merge(base, mine, theirs, schema)
    return theirs.model_copy(update={"marks": tuple(merge.marks.values()), "pages": mine.pages}), merge.notices


class _Merge:
    def __init__(self, base: Marks, mine: Marks, theirs: Marks, schema: Schema | None) -> None:
        self._base, self._mine = base, mine
        self._ids = _counterparts(base, theirs, schema)
        self.notices: list[str] = []
        # A new mark may have the id of one that was deleted.
        self._kept = {mark.id for mark in mine.marks if mark.id == ROOT or mark.saved_as is not None}
        deleted = [theirs[self._ids.pop(id)] for id in self._ids.keys() - self._kept]
        gone = {mark.id for top in deleted for mark in (top, *theirs.under(top))}
        self.marks = {mark.id: mark for mark in theirs.marks if mark.id not in gone}
        for mark in mine.under(mine.root):
            if mark.id not in self._ids and mark.parent in self._ids and self._matters(mark):
                self._add(mark)
        for mark in (mark for mark in mine.marks if mark.id in self._ids):
            self._apply(mark)
        self._mend()

    def _changes(self, mark: Mark) -> dict[str, Any]:
        is_kept = mark.id in self._kept and any(other.id == mark.id for other in self._base.marks)
        before = self._base[mark.id] if is_kept else Mark(id=mark.id, name="")
        return {key: getattr(mark, key) for key in _CHANGEABLE if getattr(mark, key) != getattr(before, key)}

    def _matters(self, mark: Mark) -> bool:
        """Tell whether it is new, or something that was done to it or behind it would be lost with it."""
        is_clicked_link = any(spot.link == mark.id for other in self._mine.marks for spot in other.spots)
        return is_clicked_link or any(map(self._changes, (mark, *self._mine.under(mark))))

    def _add(self, mark: Mark) -> None:
        parent = self._ids[mark.parent or ROOT]
        unmatched = (other for other in self.marks.values() if other.id not in self._ids.values())
        same = (
            other for other in unmatched if (other.parent, other.name, other.kind) == (parent, mark.name, mark.kind)
        )
        if now := next(same, None):
            self.notices.append(f"“{mark.name}” was also added elsewhere. Yours stands.")
            now = now.but(saved_rule="drop") if mark.is_marked else now
        else:
            if mark.id in self._kept:
                self.notices.append(f"“{mark.name}” was deleted elsewhere. It is now a new mark.")
            now = mark.but(id=max(self.marks) + 1, parent=parent, saved_as=None)
        self.marks[now.id], self._ids[mark.id] = now, now.id

    def _apply(self, mark: Mark) -> None:
        now, changes, ids = self.marks[self._ids[mark.id]], self._changes(mark), self._ids
        if now.id == ROOT and now.saved_as is not None:  # a saved table keeps its name
            changes.pop("name", None)
        if "months_of" in changes or now.saved_as is None:
            changes["months_of"] = ids.get(mark.months_of) if mark.months_of else None
        if mark.cut and mark.cut.link:
            changes["cut"] = mark.cut.model_copy(update={"link": ids.get(mark.cut.link)})
        for key in changes.keys() & {"clicked", "excluded", "imported_rules"}:
            kept = (one for one in changes[key] if one.link is None or one.link in ids)
            changes[key] = tuple(one.model_copy(update={"link": ids.get(one.link)}) for one in kept)
        self.marks[now.id] = now.but(**changes)

    def _mend(self) -> None:
        """Changes that are each right may clash: two marks get one name, or clicks lose their link."""
        links = {None, *(mark.id for mark in self.marks.values() if mark.follow)}
        for id, mark in self.marks.items():
            for link in {spot.link for spot in mark.spots} - links:
                self.notices.append(f"The clicks for “{mark.name}” were behind a link that is followed no more.")
                self.marks[id] = mark = mark.cleared(link)
            taken = {other.name for other in self.marks.values() if other.parent == mark.parent and other.id != id}
            if mark.name in taken and id in self._ids.values():
                self.marks[id] = mark.but(name=free_name(mark.name, taken))
                self.notices.append(f"“{mark.name}” was taken elsewhere. Yours is now “{self.marks[id].name}”.")


def _counterparts(base: Marks, theirs: Marks, schema: Schema | None) -> dict[int, int]:
    """For each mark of `base`, give its id among `theirs`.

    A field that was renamed has its former name as a label, and a node keeps its table.
    """
    fields, ids = dict(fields_by_path(schema.fields)) if schema else {}, {ROOT: ROOT}
    for mark in (mark for mark in base.under(base.root) if mark.parent in ids):
        names = {other.name for other in base.children(base.parent_of(mark))}
        others = [other for other in theirs.children(theirs[ids[mark.parent or ROOT]]) if other.kind == mark.kind]
        same = [other for other in others if other.name == mark.name]
        renamed = [
            other
            for other in others
            if other.name not in names
            and (mark.name in fields[other.saved_as or ""].labels or other.table == (mark.table or mark.name))
        ]
        if found := next((other for other in (*same, *renamed) if other.id not in ids.values()), None):
            ids[mark.id] = found.id
    return ids
