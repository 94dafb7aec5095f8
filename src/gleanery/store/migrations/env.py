"""Alembic runs this file. The migrations join the caller's transaction, so they apply whole or not at all."""

from alembic import context

from gleanery.store.migrations import FORMAT_TABLE

context.configure(context.config.attributes["connection"], version_table=FORMAT_TABLE, transactional_ddl=True)
context.run_migrations()
