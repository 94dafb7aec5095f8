"""The transitions of a site's state."""

import pytest
from pydantic import ValidationError

from gleanery.project.state import SiteState


def test_a_survey_asks_for_classifying_and_a_new_baseline():
    state = SiteState().classified("patterns").noted("rules").surveyed("inputs", [1], {})
    assert (state.judged_with, state.has_history) == (None, True)
    assert state.noted_with != "rules"
    assert not SiteState().surveyed("inputs", [1], {}).has_history


def test_a_repair_keeps_the_baseline_only_if_it_was_of_the_repaired_rules():
    assert SiteState().noted("old").rules_succeeded("old", "new").noted_with == "new"
    assert SiteState().noted("before an edit").rules_succeeded("old", "new").noted_with == "before an edit"


def test_it_changes_only_by_a_transition():
    with pytest.raises(ValidationError):
        SiteState().learned_with = "inputs"
