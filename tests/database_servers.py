"""Real PostgreSQL and MariaDB servers on loopback, each in a temporary folder.

with running_postgres() as server:
    shop = server.new_database()
    shop.execute("CREATE TABLE ...")
    shop.url, shop.rows("SELECT ..."), server.restart()
"""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pymysql
import pytest

from harness import BINARY, TIMEOUT_SECONDS, wait_until

NOBODY = 65534
PASSWORD = "s3cret"
DATABASE_ERRORS = (psycopg.Error, pymysql.Error)


def do_without(what, reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(f"{what.upper()} IS NOT TESTED: {reason}")


def find_program(what, name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return shutil.which(name, path=path) or do_without(
        what, f"{name} is not installed; ./run test installs it on Debian"
    )


class Database:
    """One database of a server. `url` is the administrator's."""

    def __init__(self, server, name):
        self.server = server
        self.name = name
        self.kind = server.kind
        self.url = self.url_of(server.user)

    def url_of(self, user):
        return f"{self.kind}://{user}:{PASSWORD}@127.0.0.1:{self.server.port}/{self.name}"

    def connect(self):
        """A DB-API connection that commits each statement, unless it is sent BEGIN."""
        return self.server.connect(self.name)

    def execute(self, *statements):
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)

    def rows(self, statement, parameters=None):
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(statement, parameters)
            return list(cursor.fetchall())

    def value(self, statement, parameters=None):
        return self.rows(statement, parameters)[0][0]


class DatabaseServer:
    """Neither server runs as root, so under root they are run as `nobody`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.log = self.folder / "server.log"
        self.process = None
        self.numbers = itertools.count(1)
        self.identity = {}
        if os.geteuid() == 0:
            os.chown(folder, NOBODY, NOBODY)
            self.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]

    def spawn(self, command):
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(command, cwd=self.folder, **streams, **self.identity)

    def run(self, command):
        assert self.spawn(command).wait(TIMEOUT_SECONDS) == 0, self.log.read_text()[-4000:]

    def answers(self):
        assert self.process.poll() is None, f"the server ended:\n{self.log.read_text()[-4000:]}"
        try:
            self.connect(self.first_database).close()
        except DATABASE_ERRORS:
            return False
        return True

    def start(self):
        self.process = self.spawn(self.command())
        wait_until(self.answers)

    def stop(self, how=None):
        if self.process:
            self.process.send_signal(how or self.stop_signal)
            self.process.wait(TIMEOUT_SECONDS)

    def restart(self, crash=False):
        """On the same port."""
        self.stop(self.crash_signal if crash else None)
        self.start()

    def new_database(self):
        name = f"shop{next(self.numbers)}"
        Database(self, self.first_database).execute(f"CREATE DATABASE {name}")
        return Database(self, name)


class Postgres(DatabaseServer):
    kind, user, first_database = "postgres", "postgres", "postgres"
    stop_signal, crash_signal = signal.SIGINT, signal.SIGQUIT

    def install(self, settings):
        versions = Path("/usr/lib/postgresql").glob("*/bin")
        newest_first = sorted(versions, key=lambda path: -float(path.parent.name))
        self.programs = Path(find_program("PostgreSQL", "initdb", *newest_first)).parent
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        options = ["--auth=password", "--pwfile=password", "--encoding=UTF8", "--no-locale"]
        self.run([self.programs / "initdb", "--no-sync", "-U", self.user, *options, "data"])
        usual = {"wal_level": "logical", "fsync": "off", "max_replication_slots": 50}
        place = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        with (self.folder / "data/postgresql.conf").open("a") as file:
            for name, value in (usual | {"timezone": "UTC"} | settings | place).items():
                file.write(f"{name} = '{value}'\n")

    def command(self):
        return [self.programs / "postgres", "-D", "data"]

    def connect(self, name):
        return psycopg.connect(Database(self, name).url, autocommit=True)


class MariaDB(DatabaseServer):
    kind, user, first_database = "mysql", "admin", "mysql"
    stop_signal, crash_signal = signal.SIGTERM, signal.SIGKILL

    def install(self, settings):
        self.program = find_program("MariaDB", "mariadbd", "/usr/sbin")
        self.storage = ["--no-defaults", f"--datadir={self.folder}/data"]
        self.storage += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=2"]
        self.settings = [f"--{name}={value}" for name, value in settings.items()]
        self.run([find_program("MariaDB", "mariadb-install-db"), *self.storage, "--skip-test-db"])
        (self.folder / "start.sql").write_text(
            f"GRANT ALL ON *.* TO {self.user}@'%' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        )
        (self.folder / "start.sql").chmod(0o644)

    def command(self):
        place = ["--bind-address=127.0.0.1", f"--port={self.port}", "--skip-name-resolve"]
        files = [f"--socket={self.folder}/socket", f"--init-file={self.folder}/start.sql"]
        binlog = ["--log-bin=binlog", "--binlog-format=ROW", "--server-id=1"]
        text = ["--character-set-server=utf8mb4"]
        return [self.program, *self.storage, *place, *files, *binlog, *text, *self.settings]

    def connect(self, name):
        login = {"user": self.user, "password": PASSWORD, "database": name}
        return pymysql.connect(
            host="127.0.0.1", port=self.port, autocommit=True, ssl_disabled=True, **login
        )


@contextmanager
def running(kind, settings):
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix=f"aisle-{kind.kind}-") as folder:
        server = kind(folder)
        try:
            server.install(settings)
            server.start()
            yield server
        finally:
            server.stop(server.crash_signal)


def running_postgres(**settings):
    if b"built without PostgreSQL" in BINARY.read_bytes():
        do_without("PostgreSQL", "the program was built without libpq")
    return running(Postgres, settings)


def running_mariadb(**settings):
    if b"built without MySQL" in BINARY.read_bytes():
        do_without("MariaDB", "the program was built without MariaDB Connector/C")
    return running(MariaDB, settings)
