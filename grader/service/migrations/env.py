from typing import Any, Literal

from alembic import context

from grader.service import marking_tables  # noqa: F401 (it adds its tables to the metadata)
from grader.service.tables import Moment, Table


def _plain_types(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A migration must not import the tables, which go on changing."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, Moment) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Table.metadata,
    render_as_batch=True,
    render_item=_plain_types,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
