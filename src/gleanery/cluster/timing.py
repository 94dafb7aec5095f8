"""How long a worker gives things."""

from dataclasses import dataclass
from datetime import timedelta

from gleanery.cluster.roster import SILENCE


@dataclass(frozen=True)
class Timing:
    """`silence` must be the same for all the workers of a cluster."""

    job_seconds: float = 300
    silence: timedelta = SILENCE
    first_retry: timedelta = timedelta(minutes=1)
    stuck_seconds: float = 3600
    """For the stages to get on. Waiting for a lock and noting millions of records take far less."""

    @property
    def lease(self) -> timedelta:
        """A worker has stopped by itself well before it is taken for dead."""
        return self.silence * 0.75

    @property
    def stall_seconds(self) -> float:
        """Procrastinate's own limit. It comes into play only for a worker that died before it was on the roster."""
        return 2 * self.silence.total_seconds()

    @property
    def tick_seconds(self) -> float:
        """Between heartbeats, and between looks at the database."""
        return self.silence.total_seconds() / 20
