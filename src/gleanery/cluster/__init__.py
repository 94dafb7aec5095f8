"""Many machines: the stages of a harvest as Procrastinate jobs, on the project's PostgreSQL.

    submissions ─▶ jobs ─▶ worker ─ shift ─ site_job ─▶ pipeline.run ─▶ transitions ─▶ the site's next job
                    ▲                 │
                    └─── takeover ◀── lease

A worker's process holds nothing that matters, so on any trouble it ends at once, and a fresh one takes its place.
"""

from gleanery.cluster.progress import follow
from gleanery.cluster.roster import WorkerStatus, workers
from gleanery.cluster.submissions import stop, submit, submit_schedules

__all__ = ["WorkerStatus", "follow", "stop", "submit", "submit_schedules", "workers"]
