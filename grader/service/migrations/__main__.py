"""Writes the migration for a change to tables.py: python -m grader.service.migrations MESSAGE"""

import sys

import alembic.command
from sqlalchemy import create_engine

from grader.service.database import alembic_config

if __name__ == "__main__":
    with create_engine("sqlite://").begin() as connection:
        config = alembic_config(connection)
        alembic.command.upgrade(config, "head")
        alembic.command.revision(config, " ".join(sys.argv[1:]), autogenerate=True)
