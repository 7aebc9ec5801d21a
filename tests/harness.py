"""Drives the real binary: commands on a data folder, and servers over HTTP."""

import http.client
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("AISLE", ROOT / "build/aisle")).resolve()
SHARED_DATA = ROOT.parent / "shared/data"
ENGINE = os.environ.get("AISLE_ENGINE", "embedded")  # or opensearch

# Only a hang should reach this: the sanitized build on a busy machine is slow.
TIMEOUT_SECONDS = 120
# A server closes a connection after 30 idle seconds, which other tests of a module may take.
IDLE_SECONDS = 20
SANITIZER_STATUS = 99
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|:\d+:\d+: runtime error: ")
SERVING = re.compile(r"Serving on http://(\S+):(\d+)\D")


def environment(extra=None):
    variables = {name: value for name, value in os.environ.items() if name != "AISLE_DATA"}
    variables["ASAN_OPTIONS"] = f"exitcode={SANITIZER_STATUS}"
    variables["UBSAN_OPTIONS"] = f"exitcode={SANITIZER_STATUS}:print_stacktrace=1"
    variables["TSAN_OPTIONS"] = f"exitcode={SANITIZER_STATUS}:second_deadlock_stack=1"
    return variables | (extra or {})


def assert_no_sanitizer_report(stderr):
    assert not SANITIZER_REPORT.search(stderr), f"a sanitizer reported:\n{stderr}"


@dataclass
class Result:
    """A command that has ended."""

    status: int
    output: bytes
    stderr: str

    @property
    def stdout(self):
        return self.output.decode()

    @property
    def json(self):
        return json.loads(self.output)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    """One keep-alive connection, for one thread."""

    def __init__(self, host, port):
        self.connection = http.client.HTTPConnection(host, port, timeout=TIMEOUT_SECONDS)
        self.used_at = time.monotonic()

    def request(self, method, path, body=None, headers=None):
        """A body that is not bytes is sent as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        defaults = {} if body is None else {"Content-Type": "application/json"}
        if time.monotonic() - self.used_at > IDLE_SECONDS:
            self.connection.close()
        self.used_at = time.monotonic()
        self.connection.request(method, path, body, defaults | (headers or {}))
        reply = self.connection.getresponse()
        return Response(reply.status, reply.headers, reply.read())

    def get(self, path, /, headers=None, **parameters):
        query = f"?{urlencode(parameters)}" if parameters else ""
        return self.request("GET", path + query, headers=headers)

    def post(self, path, body, headers=None):
        return self.request("POST", path, body, headers)

    def search(self, catalog="main", **parameters):
        """The answer to a search that has to succeed."""
        reply = self.post(f"/v1/catalogs/{catalog}/search", parameters)
        assert reply.status == 200, f"{parameters} gave {reply.status}: {reply.text}"
        return reply.json

    def close(self):
        self.connection.close()


class Process:
    """A command that runs in the background. Its standard output and error go to files."""

    def __init__(self, command, folder, env=None, stdin=subprocess.DEVNULL):
        self.logs = Path(tempfile.mkdtemp(prefix="process-", dir=folder))
        with (self.logs / "stdout").open("wb") as out, (self.logs / "stderr").open("wb") as err:
            self.popen = subprocess.Popen(
                command, cwd=folder, env=environment(env), stdin=stdin, stdout=out, stderr=err
            )

    @property
    def stdout(self):
        return (self.logs / "stdout").read_text(errors="replace")

    @property
    def stderr(self):
        return (self.logs / "stderr").read_text(errors="replace")

    def wait(self):
        """The exit status, which is minus the signal's number if one ended the process."""
        try:
            self.popen.wait(TIMEOUT_SECONDS)
        finally:
            self.popen.kill()
            if self.popen.stdin:
                self.popen.stdin.close()
        assert_no_sanitizer_report(self.stderr)
        return self.popen.returncode

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        return self.wait()


class Server(Client):
    """A process that serves, and a first connection to it."""

    def __init__(self, process):
        wait_until(lambda: process.popen.poll() is not None or SERVING.search(process.stderr))
        address = SERVING.search(process.stderr)
        assert address, f"the server ended with {process.wait()}:\n{process.stderr}"
        self.process = process
        self.host, self.port = address[1].strip("[]"), int(address[2])
        self.url = f"http://{address[1]}:{self.port}"
        self.clients = []
        super().__init__(self.host, self.port)

    def connect(self):
        """Another connection, which is closed when the server is stopped."""
        self.clients.append(Client(self.host, self.port))
        return self.clients[-1]

    def stop(self, how=signal.SIGTERM):
        try:
            status = self.process.stop(how)
        finally:
            for client in (self, *self.clients):
                client.close()
        assert status == 0, f"the server ended with {status}:\n{self.process.stderr}"


class Aisle:
    """Runs commands in `folder`, on the data folder `data` inside it."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "aisle-data"
        self.processes = []
        self.servers = []

    def command(self, *arguments):
        """The data folder is the default one of `folder`, so a test may still name another."""
        return [str(BINARY), *map(str, arguments)]

    def write(self, name, content):
        """Saves text as UTF-8, or bytes, in the folder, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments, status=0, stdin=b"", env=None):
        """Fails the test unless the exit status is `status`. None takes any but a crash."""
        ended = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=environment(env),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        result = Result(ended.returncode, ended.stdout, ended.stderr.decode(errors="replace"))
        assert_no_sanitizer_report(result.stderr)
        as_expected = result.status >= 0 if status is None else result.status == status
        assert as_expected, f"{arguments} ended with {result.status}:\n{result.stderr}"
        return result

    def json(self, *arguments, **options):
        """Like `run` with --json, and returns what was printed."""
        return self.run("--json", *arguments, **options).json

    def export(self, *arguments, **options):
        lines = self.run("export", *arguments, **options).output.splitlines()
        return [json.loads(line) for line in lines]

    def start(self, *arguments, **options):
        """Runs a command in the background. It is killed at the end of the test if need be."""
        self.processes.append(Process(self.command(*arguments), self.folder, **options))
        return self.processes[-1]

    def serve(self, *arguments, command="serve", env=None):
        """A server on a free port. It is stopped at the end of the test, and has to exit with 0."""
        process = self.start(command, "--listen", "127.0.0.1:0", *arguments, env=env)
        self.servers.append(Server(process))
        return self.servers[-1]

    def close(self):
        try:
            for server in self.servers:
                server.stop()
        finally:
            for process in self.processes:
                process.popen.kill()
        for process in self.processes:
            process.wait()


@contextmanager
def aisle_in(folder, engine=ENGINE, **settings):
    """For fixtures of a wider scope, and for tests that need a second data folder."""
    if engine == "embedded":
        aisle = Aisle(folder)
    else:
        from on_cluster import AisleOnCluster  # which builds on this module

        aisle = AisleOnCluster(folder, type=engine, **settings)
    try:
        yield aisle
    finally:
        aisle.close()


def wait_until(condition, seconds=TIMEOUT_SECONDS):
    """Polls until `condition()` gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)
    return value


def csv_feed(count, title="Shirt", price="10.00 EUR"):
    return "id,title,price\n" + "".join(f"{i},{title} {i},{price}\n" for i in range(count))


def bearer(aisle, role, *arguments):
    """The headers of a request with a new key."""
    key = aisle.json("keys", "create", "--role", role, *arguments)["key"]
    return {"Authorization": f"Bearer {key}"}


def problem(reply, status):
    """The problem document that the reply has to be."""
    assert reply.status == status, reply.text
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json["status"] == status
    return reply.json
