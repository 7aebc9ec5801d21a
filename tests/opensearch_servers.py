"""Real OpenSearch nodes on loopback.

A whole pytest run shares one node: the one at $AISLE_OPENSEARCH_URL, or else one that the first
test to need it starts. That comes from the conda environment $AISLE_OPENSEARCH, or else from
build/opensearch, which ./run test makes.
"""

import fcntl
import json
import os
import shutil
import signal
import stat
import subprocess
import tempfile
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from database_servers import NOBODY, do_without
from harness import ROOT, Client, wait_until
from kafka_broker import free_ports

SHARED_FOLDER = "AISLE_OPENSEARCH_FOLDER"
MODULES = ("transport-netty4", "analysis-common", "mapper-extras", "lang-painless", "reindex")
# For a quick start and little else.
JAVA_OPTIONS = """-Xms512m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData
    -Dlog4j2.disable.jmx=true -Djava.locale.providers=SPI,CLDR
    --enable-native-access=ALL-UNNAMED -Dopensearch.distribution.type=tar""".split()
LOGGING = """appender.console.type = Console
appender.console.name = console
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
"""


class OpenSearch:
    """A node's HTTP interface, for any thread."""

    def __init__(self, url):
        self.url = url

    def request(self, method, path, body=None):
        address = urlsplit(self.url)
        with closing(Client(address.hostname, address.port)) as client:
            return client.request(method, path, body)

    def call(self, method, path, body=None):
        """The answer to a request that has to succeed."""
        reply = self.request(method, path, body)
        assert reply.status < 300, f"{method} {path} gave {reply.status}: {reply.text}"
        return reply.json

    def new_prefix(self):
        return f"test-{uuid.uuid4().hex[:12]}"

    def drop(self, prefix):
        self.call("DELETE", f"/{prefix}*")


class Cluster(OpenSearch):
    """One test's part of a cluster. `alias` is that of the catalog `main`."""

    def __init__(self, url):
        super().__init__(url)
        self.prefix = self.new_prefix()
        self.alias = f"{self.prefix}-main"

    def engine(self, **more):
        """A value for `catalog.engine`."""
        return {"type": "opensearch", "urls": [self.url], "prefix": self.prefix} | more

    def indexes(self):
        """The names of the catalog's numbered indexes, oldest first."""
        return sorted(self.call("GET", f"/{self.alias}.0*/_alias"))

    def live_index(self):
        reply = self.request("GET", f"/_alias/{self.alias}")
        return next(iter(reply.json)) if reply.status == 200 else None

    def documents(self, index=None):
        """{product: (offer count, digest)} of up to 10,000 products, without tombstones."""
        body = {"size": 10000, "query": {"range": {"offer_count": {"gt": 0}}}}
        body["docvalue_fields"] = ["offer_count", "digest_high", "digest_low"]
        hits = self.call("POST", f"/{index or self.alias}/_search", body)["hits"]["hits"]
        return {
            hit["_id"]: (found["offer_count"][0], (found["digest_high"][0], found["digest_low"][0]))
            for hit in hits
            for found in [hit["fields"]]
        }


@contextmanager
def cluster_on(server):
    """For fixtures of a wider scope. It removes its indexes."""
    cluster = Cluster(server.url)
    try:
        yield cluster
    finally:
        cluster.drop(cluster.prefix)


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def installation(folder):
    """The conda environment, where the node's user can read it."""
    prefix = Path(os.environ.get("AISLE_OPENSEARCH", ROOT / "build/opensearch")).resolve()
    if not (prefix / "libexec/opensearch").is_dir():
        do_without(
            "OpenSearch",
            f"it is not in {prefix}; ./run test installs it if micromamba is on the path",
        )
    if os.geteuid() != 0 or all(path.stat().st_mode & stat.S_IXOTH for path in prefix.parents):
        return prefix
    return shutil.copytree(prefix, folder / "prefix", symlinks=True, copy_function=link_or_copy)


def new_folder():
    folder = Path(tempfile.mkdtemp(prefix="aisle-opensearch-"))
    folder.chmod(0o755)
    return folder


class Node(OpenSearch):
    """A JVM with a home of its own, which has only the modules that Aisle could use."""

    def __init__(self, prefix, home, settings):
        port = free_ports(1)[0]
        super().__init__(f"http://127.0.0.1:{port}")
        self.home, self.log, self.process = home, home / "node.log", None
        original = prefix / "libexec/opensearch"
        for name in ("bin", "config", "data", "logs", "plugins", "tmp"):
            (home / name).mkdir(parents=True)
        for name in ("lib", *(f"modules/{module}" for module in MODULES)):
            shutil.copytree(original / name, home / name, copy_function=link_or_copy)
        common = {"network.host": "127.0.0.1", "http.port": port}
        common["cluster.routing.allocation.disk.threshold_enabled"] = False
        (home / "config/opensearch.yml").write_text(json.dumps(common | settings))
        (home / "config/log4j2.properties").write_text(LOGGING)
        # The classes of its sandbox, without the agent that takes seconds to enforce it.
        sandbox = next((original / "agent").glob("opensearch-agent-bootstrap-*.jar"))
        self.command = [prefix / "lib/jvm/bin/java", *JAVA_OPTIONS, f"-Xbootclasspath/a:{sandbox}"]
        self.command += [f"-Djava.io.tmpdir={home}/tmp", f"-Dopensearch.path.home={home}"]
        self.command += [f"-Dopensearch.path.conf={home}/config", "-cp", f"{home}/lib/*"]
        self.command += ["org.opensearch.bootstrap.OpenSearch"]
        self.user = {}
        if os.geteuid() == 0:  # which it refuses to run as
            self.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for name in ("config", "data", "logs", "tmp"):
                os.chown(home / name, NOBODY, NOBODY)

    def start(self):
        with self.log.open("ab") as out:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
            self.process = subprocess.Popen(self.command, cwd=self.home, **streams, **self.user)

    def wait_for(self, nodes):
        def is_ready():
            assert self.process.poll() is None, f"the node ended:\n{self.log.read_text()[-4000:]}"
            health = f"/_cluster/health?wait_for_nodes={nodes}&wait_for_status=yellow&timeout=1s"
            with suppress(OSError):
                return self.request("GET", health).status == 200

        wait_until(is_ready)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


def single_node(folder):
    settings = {"discovery.type": "single-node", "transport.port": free_ports(1)[0]}
    return Node(installation(folder), folder / "node", settings)


def prepare_shared_node():
    """Before xdist starts its workers, which inherit the folder's name."""
    os.environ[SHARED_FOLDER] = str(new_folder())


def shared_node():
    if url := os.environ.get("AISLE_OPENSEARCH_URL"):
        return OpenSearch(url)
    folder = Path(os.environ[SHARED_FOLDER])
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "pid").exists():
            node = single_node(folder)
            node.start()
            (folder / "pid").write_text(str(node.process.pid))
            node.wait_for(1)
            (folder / "url").write_text(node.url)
    assert (folder / "url").exists(), "the shared node did not start; an earlier failure says why"
    return OpenSearch((folder / "url").read_text())


def stop_shared_node():
    """Once every worker is done, whichever of them started it."""
    folder = Path(os.environ.pop(SHARED_FOLDER))
    with suppress(FileNotFoundError, ProcessLookupError):
        pid = int((folder / "pid").read_text())
        if str(folder) in Path(f"/proc/{pid}/cmdline").read_text():
            os.kill(pid, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def own_node():
    """A cluster of one node, which a test may stop."""
    with ExitStack() as cleanup:
        folder = new_folder()
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        node = single_node(folder)
        cleanup.callback(node.kill)
        node.start()
        node.wait_for(1)
        yield node


@contextmanager
def two_nodes():
    """A cluster of its own. Both nodes hold data, and the first is the manager."""
    folder, ports, nodes = new_folder(), free_ports(2), []
    try:
        prefix = installation(folder)
        for name, port in zip(("first", "second"), ports, strict=True):
            settings = {"node.name": name, "cluster.name": folder.name, "transport.port": port}
            settings["node.roles"] = ["data", "cluster_manager"] if name == "first" else ["data"]
            settings["discovery.seed_hosts"] = [f"127.0.0.1:{ports[0]}"]
            settings["cluster.initial_cluster_manager_nodes"] = ["first"]
            nodes.append(Node(prefix, folder / name, settings))
            nodes[-1].start()
        for node in reversed(nodes):
            node.wait_for(2)
        yield nodes
    finally:
        for node in nodes:
            node.kill()
        shutil.rmtree(folder, ignore_errors=True)
