"""When a site is harvested: at an interval, or by a cron line in a time zone."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_INTERVAL = re.compile(r"(\d{1,5}) ?([smhdw])")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_FORMS = 'write an interval such as 6h or 1d, or a cron line with its time zone, such as "30 6 * * 1-5 Europe/Berlin"'


def interval_of(text: str) -> timedelta | None:
    found = _INTERVAL.fullmatch(text.strip())
    return timedelta(**{_UNITS[found[2]]: int(found[1])}) if found else None


def next_time(schedule: str, after: datetime) -> datetime:
    """Raises ValueError for what is no schedule. A cron line with no zone is in UTC."""
    if interval := interval_of(schedule):
        return after + interval
    if len(parts := schedule.split()) not in (5, 6):
        raise ValueError(_FORMS)
    from cronsim import CronSim, CronSimError  # only a cron line needs it

    try:
        zone = ZoneInfo(parts[5]) if parts[5:] else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f'"{parts[5]}" is not a time zone: {_FORMS}') from None
    try:
        times = (time.astimezone(UTC) for time in CronSim(" ".join(parts[:5]), after.astimezone(zone)))
        # In the hour that the clocks repeat, the next time on the wall may be one that has passed already.
        return next(time for time in times if time > after)
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"{str(error).lower() or 'that time never comes'}: {_FORMS}") from None
