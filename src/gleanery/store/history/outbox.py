"""The messages that a site's webhook has not taken yet, in order."""

from sqlalchemy import Connection, delete, func, insert, select

from gleanery.store.db.tables import messages


def add_message(connection: Connection, site_id: int, body: str) -> None:
    last = connection.scalar(select(func.max(messages.c.number)).where(messages.c.site_id == site_id)) or 0
    connection.execute(insert(messages).values(site_id=site_id, number=last + 1, body=body))


def first_message(connection: Connection, site_id: int) -> tuple[int, str] | None:
    query = select(messages.c.number, messages.c.body).where(messages.c.site_id == site_id)
    row = connection.execute(query.order_by(messages.c.number).limit(1)).first()
    return (row.number, row.body) if row else None


def remove_message(connection: Connection, site_id: int, number: int) -> None:
    connection.execute(delete(messages).where(messages.c.site_id == site_id, messages.c.number == number))
