"""Harvest an invented shop, change it, and harvest again: what is repaired, stored wrongly, or doubted for nothing.

python -m benchmarks.redesigns
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.redesigns import HONEST, REDESIGNS, Change, Outcome, outcome_of


def measured(kinds: dict[str, Change]) -> list[Outcome]:
    outcomes = []
    for name, change in kinds.items():
        with TemporaryDirectory() as folder:
            outcomes.append(outcome := outcome_of(change, Path(folder)))
        said = "warned" if outcome.has_warned else "repaired" if outcome.was_repaired else "quiet"
        figures = f"{outcome.wrong:3} wrong {outcome.missed:3} missed {outcome.false_changes:3} false changes"
        print(f"{name:36} {said:8} {figures}{'' if outcome.right_before else '  (misread before the change)'}")
    return outcomes


def main() -> int:
    redesigned, honest = measured(REDESIGNS), measured(HONEST)
    right = sum(not (each.wrong or each.missed or each.has_warned) for each in redesigned)
    silent = sum(each.wrong for each in (*redesigned, *honest) if not each.has_warned)
    alarms = sum(each.has_warned or each.was_repaired for each in honest)
    false_changes = sum(each.false_changes for each in (*redesigned, *honest))
    print(f"\nRight after the redesign: {right} of {len(redesigned)}")
    print(f"Wrong values stored without a warning: {silent}")
    print(f"False alarms: {alarms} of {len(honest)}")
    print(f"False changes: {false_changes}")
    return int(bool(silent or alarms or false_changes))


if __name__ == "__main__":
    sys.exit(main())
