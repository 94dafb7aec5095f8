"""The annotator's routes."""

from fastapi import APIRouter

router = APIRouter(tags=["annotator"])
