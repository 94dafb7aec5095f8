from tests.store.databases import postgres_server  # noqa: F401
