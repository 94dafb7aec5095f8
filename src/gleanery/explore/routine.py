"""When a page that the recipe reads in full may pass for a target, without a look at its template."""

_FIRST_LOOKS = 50
_LOOK_EVERY = 50
_USUAL_SHARE = 0.75


class Routine:
    """For pages at targets' addresses. It learns from those that were looked at how many fields a target fills."""

    def __init__(self) -> None:
        self._targets = self._their_fields = self._passed = 0
        self._most_of_another_page = 1  # any page has a title

    def passes(self, fields: int) -> bool:
        if self._targets < _FIRST_LOOKS or fields <= self._most_of_another_page:
            return False
        self._passed += 1
        return fields >= _USUAL_SHARE * self._their_fields / self._targets and self._passed % _LOOK_EVERY > 0

    def note(self, fields: int, *, is_target: bool) -> None:
        """What a look has shown."""
        if is_target:
            self._targets += 1
            self._their_fields += fields
        else:
            self._most_of_another_page = max(self._most_of_another_page, fields)
