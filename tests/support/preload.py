"""What the process behind `forks` does once, so that its children need not."""

import gc

import alembic.command  # noqa: F401
import pytest  # noqa: F401

import gleanery
import gleanery.cli.app
from tests.support.shop import lamp, lamp_page

gleanery.get(html=lamp_page(lamp(1)), fields={"title": "text", "price": "money"})
gc.freeze()
