"""The annotator's routes."""

from fastapi import APIRouter

from gleanery.web.annotator import marks, pages

router = APIRouter(tags=["annotator"])
router.include_router(marks.router)
router.include_router(pages.router)
