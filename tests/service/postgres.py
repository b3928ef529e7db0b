"""A PostgreSQL server of one's own, in a temporary folder, with Debian's programs."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
from support import need

_CLEAR = """
DO $$ DECLARE name text; BEGIN
    SET LOCAL session_replication_role = replica;
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' LOOP
        CONTINUE WHEN name = 'alembic_version';
        EXECUTE format('DELETE FROM %I', name);
    END LOOP;
    PERFORM setval(oid, 1, false) FROM pg_class WHERE relkind = 'S';
END $$
"""


class Postgres:
    def __init__(self, host="127.0.0.1", durable=False):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        self._control = need(installed[-1] if installed else "pg_ctl")
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.host, self.password = host, secrets.token_hex(12)
        with socket.create_server((host, 0)) as free:
            self.port = free.getsockname()[1]
        self._settings = f"-h {host} -p {self.port} -k '' {'' if durable else '-F'}"
        self._spare, self._in_use = [], []

    def __enter__(self):
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
        options = f"-N -E UTF8 --no-locale -U grader -A password --pwfile={self.folder}/password"
        self._pg_ctl("init", "-o", options)
        (self.folder / "data/pg_hba.conf").write_text("host all all all password\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self._pg_ctl("start", "-l", self.folder / "log", "-o", self._settings)

    def stop(self):
        """As in a crash."""
        self._pg_ctl("stop", "-m", "immediate")

    def url(self, name):
        return f"postgresql://grader:{self.password}@{self.host}:{self.port}/{name}"

    def empty_database(self):
        """Its URL. Databases are slow to create and to delete, so they are used again."""
        if not self._spare:
            self._spare.append(f"course{len(self._in_use)}")
            self._run("postgres", f"CREATE DATABASE {self._spare[0]}")
        self._in_use.append(self._spare.pop())
        return self.url(self._in_use[-1])

    def clear(self):
        while self._in_use:
            self._spare.append(self._in_use.pop())
            self._run(self._spare[-1], _CLEAR)

    def _run(self, database, statement):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute(statement)

    def _pg_ctl(self, *arguments):
        subprocess.run(
            [self._control, "-s", "-D", self.folder / "data", *arguments],
            # PostgreSQL refuses to run as root.
            user="nobody" if os.geteuid() == 0 else None,
            cwd=self.folder,
            check=True,
        )
