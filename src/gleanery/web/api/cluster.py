"""The cluster: its workers, giving it sites, and taking them back."""

from collections import Counter
from datetime import datetime

from fastapi import APIRouter

from gleanery import cluster
from gleanery.cluster.jobs import check_extra, check_is_shared
from gleanery.errors import GleaneryError
from gleanery.project.site import entries_named
from gleanery.store.cluster import State, find_submissions
from gleanery.web.api.jobs import NewHarvest
from gleanery.web.api.shapes import Answer, Body
from gleanery.web.workspace import Served

router = APIRouter(prefix="/cluster", tags=["cluster"])


class Worker(Answer):
    name: str
    started_at: datetime
    seen_at: datetime
    sites: list[str]
    """Those that it is harvesting now."""


class Cluster(Answer):
    unavailable: str | None
    """Why this project can have no cluster."""
    workers: list[Worker]
    sites: dict[State, int]
    """How many of the sites that it was given are in each state."""


class ClusterStop(Body):
    sites: tuple[str, ...] = ()
    """By default all."""


class ClusterSites(Answer):
    sites: list[str]


@router.get("")
def get_cluster(workspace: Served) -> Cluster:
    with workspace.reading() as project, project.database.reading() as connection:
        try:
            check_is_shared(project.database.is_sqlite)
            check_extra()
        except GleaneryError as error:
            return Cluster(unavailable=str(error), workers=[], sites={})
        states = Counter(submission.state for submission in find_submissions(connection))
    workers = cluster.workers(workspace.folder, db=workspace.db)
    return Cluster(unavailable=None, workers=list(map(Worker.model_validate, workers)), sites=states)


@router.post("/submit", status_code=202)
def submit_to_cluster(new: NewHarvest, workspace: Served) -> ClusterSites:
    """Like a harvest, but the workers do it. Follow it in each site's `state`."""
    with workspace.editing() as project:
        urls = [entry.url for entry in entries_named(project, new.sites)]
        orders = new.model_dump(exclude={"sites"})
        return ClusterSites(sites=cluster.submit(urls, project=workspace.folder, db=workspace.db, **orders))


@router.post("/stop")
def stop_cluster(stop: ClusterStop, workspace: Served) -> ClusterSites:
    """Takes sites back from the cluster: their runs pause, and their schedules end."""
    return ClusterSites(sites=cluster.stop(workspace.folder, sites=stop.sites, db=workspace.db))
