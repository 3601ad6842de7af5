"""Private MariaDB and Redis servers on loopback, which read none of the machine's settings.

Each keeps its port and its data from one start to the next, so a test can stop it or kill it and
see what the product makes of that.
"""

import os
import secrets
import socket
import subprocess
import time
from pathlib import Path

import pymysql
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.needs import program

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60


def free_port():
    """Return a port that a server can ask for, but that no other test is given for a minute."""
    with socket.create_server((HOST, 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()  # Closing first leaves the port in TIME_WAIT.
        return listener.getsockname()[1]


class Service:
    """A server process. As a context manager, it runs for the length of the block."""

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / f"{type(self).__name__.lower()}.log"
        self.port = free_port()
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()

    def launch(self):
        """Start the server unless it runs."""
        if self.process is None:
            self.process = self._spawn(self._command())

    def start(self):
        """Launch the server, and return once it answers."""
        self.launch()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise self._failure()
            time.sleep(0.02)
        return self

    def stop(self):
        """Shut the server down cleanly."""
        if self.process:
            self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)
            self.process = None

    def kill(self):
        """End the server as a crash would."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def _spawn(self, command):
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _failure(self):
        return RuntimeError(f"{type(self).__name__} did not start:\n{self.log.read_text()}")


class MariaDB(Service):
    def __init__(self, folder, server_options=()):
        super().__init__(folder)
        self.data, self.server_options = self.folder / "mariadb", server_options
        self.options = [
            "--no-defaults",
            f"--datadir={self.data}",
            f"--tmpdir={self.folder}",
            "--innodb-log-file-size=32M",
        ]

    def new_database(self, require="NONE"):
        """Return the URL of an empty database, with a user that can reach no other."""
        name, password = f"test{secrets.token_hex(6)}", secrets.token_hex(12)
        with self._connect() as connection, connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
            cursor.execute(
                f"GRANT ALL ON {name}.* TO {name}@'{HOST}' IDENTIFIED BY '{password}' "
                f"REQUIRE {require}"
            )
        return f"mysql://{name}:{password}@{HOST}:{self.port}/{name}"

    def copy_tables(self, source_url, target_url):
        """Give an empty database the tables of another, and their rows."""
        source, target = (url.rpartition("/")[2] for url in (source_url, target_url))
        with self._connect() as connection, connection.cursor() as cursor:
            cursor.execute(f"SHOW TABLES FROM {source}")
            for (table,) in cursor.fetchall():
                old, new = f"{source}.`{table}`", f"{target}.`{table}`"
                cursor.execute(f"CREATE TABLE {new} LIKE {old}")
                cursor.execute(f"INSERT INTO {new} SELECT * FROM {old}")
            connection.commit()

    def _command(self):
        server = program("mariadbd")
        if not self.data.exists():
            self._install()
        return [
            server,
            *self.options,
            *(["--user=root"] if os.geteuid() == 0 else []),  # It refuses unless told to.
            f"--bind-address={HOST}",
            f"--port={self.port}",
            "--socket=mariadb.sock",  # Relative, as a socket's path has room for 107 bytes.
            "--skip-name-resolve",
            *self.server_options,
        ]

    def _install(self):
        accounts = ["--auth-root-authentication-method=normal", "--skip-name-resolve"]
        command = [program("mariadb-install-db"), *self.options, *accounts, "--skip-test-db"]
        if self._spawn(command).wait():
            raise self._failure()

    def _connect(self):
        return pymysql.connect(host=HOST, port=self.port, user="root")

    def _answers(self):
        try:
            self._connect().close()
        except pymysql.OperationalError:
            return False
        return True


class Redis(Service):
    """Persists as the manual sets it up: `stop` saves, and `kill` loses what came after a save."""

    @property
    def url(self):
        return f"redis://{HOST}:{self.port}/0"

    def _command(self):
        return [
            program("redis-server"),
            "--bind",
            HOST,
            "--port",
            str(self.port),
            "--save",
            "600 1",
        ]

    def _answers(self):
        try:
            with redis.Redis(HOST, self.port, retry=Retry(NoBackoff(), 0)) as connection:
                return connection.ping()
        except redis.ConnectionError:
            return False
