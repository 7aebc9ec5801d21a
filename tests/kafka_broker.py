"""A real Kafka broker and Debezium on loopback, which Maven first copies to build/kafka."""

import fcntl
import hashlib
import json
import shutil
import socket
import subprocess
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic

from database_servers import PASSWORD, do_without
from following import make_certificate
from harness import BINARY, ROOT, TIMEOUT_SECONDS, wait_until

PROJECT = Path(__file__).with_name("kafka") / "pom.xml"
CACHE = ROOT / "build/kafka"
DOWNLOAD_SECONDS = 600
JAVA = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


class Unavailable(Exception):
    """Something that the broker needs is not on this machine and cannot be had."""


def install():
    """The folder of the broker's jars."""
    for program in ("java", "kcat"):
        if not shutil.which(program):
            raise Unavailable(f"{program} is not installed; ./run test installs it on Debian")
    jars = CACHE / hashlib.sha256(PROJECT.read_bytes()).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not jars.is_dir():
            download(CACHE / "partial")
            (CACHE / "partial").rename(jars)
    return jars


def download(folder):
    shutil.rmtree(folder, ignore_errors=True)
    command = ["mvn", "--batch-mode", "--quiet", "--file", PROJECT, "dependency:copy-dependencies"]
    command += [f"-Dmaven.repo.local={CACHE / 'maven'}", f"-DoutputDirectory={folder}"]
    try:
        subprocess.run(command, capture_output=True, timeout=DOWNLOAD_SECONDS, check=True)
    except subprocess.CalledProcessError as failure:
        raise Unavailable(f"Maven could not fetch it:\n{failure.stdout.decode()}") from None
    except (OSError, subprocess.TimeoutExpired) as failure:
        raise Unavailable(f"Maven could not fetch it: {failure}") from None


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


class Broker:
    """One KRaft node, which makes topics of three partitions on demand. `secure_address` needs
    TLS, and the user `shop` with PASSWORD."""

    def __init__(self, folder):
        self.folder = folder
        self.java = [*JAVA, "-cp", f"{install()}/*"]
        self.process = None
        port, secure, controller = free_ports(3)
        self.address, self.secure_address = f"127.0.0.1:{port}", f"127.0.0.1:{secure}"
        self.certificate = make_certificate(folder / "broker.pem")
        self.settings = folder / "server.properties"
        self.settings.write_text(
            f"""process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:{controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://{self.address},SASL_SSL://{self.secure_address},\\
  CONTROLLER://127.0.0.1:{controller}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_ssl.plain.sasl.jaas.config=\\
  org.apache.kafka.common.security.plain.PlainLoginModule required user_shop="{PASSWORD}";
ssl.keystore.type=PEM
ssl.keystore.location={self.certificate}
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
log.dirs={folder}/data
log.cleaner.backoff.ms=200
log.cleaner.dedupe.buffer.size=2097152
num.partitions=3
offsets.topic.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
"""
        )
        self.client_settings = {"bootstrap.servers": self.address, "log_level": 0}

    def spawn(self, log, *arguments):
        with log.open("wb") as out:
            command = [*self.java, *arguments]
            return subprocess.Popen(command, cwd=self.folder, stdout=out, stderr=out)

    def format(self):
        log = self.folder / "format.log"
        options = ["format", "-t", uuid.uuid4().hex[:22], "-c", self.settings]
        status = self.spawn(log, "kafka.tools.StorageTool", *options).wait(TIMEOUT_SECONDS)
        assert status == 0, log.read_text()[-4000:]

    def start(self):
        log = self.folder / "broker.log"
        process = self.process = self.spawn(log, "kafka.Kafka", self.settings)
        wait_until(lambda: process.poll() is not None or "Kafka Server started" in log.read_text())
        assert process.poll() is None, f"the broker ended:\n{log.read_text()[-4000:]}"

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def administer(self, action, *items):
        admin = AdminClient(self.client_settings)
        for outcome in getattr(admin, action)(list(items)).values():
            outcome.result(TIMEOUT_SECONDS)

    def create(self, topic, partitions=3, **settings):
        """A setting has `_` for each dot."""
        config = {name.replace("_", "."): value for name, value in settings.items()}
        self.administer("create_topics", NewTopic(topic, partitions, 1, config=config))

    def producer(self, **settings):
        quick = {"retry.backoff.ms": 20, "topic.metadata.refresh.fast.interval.ms": 20}
        return Producer(self.client_settings | quick | {"enable.idempotence": True} | settings)

    def send(self, topic, *messages, **options):
        """Each is (key, value). What is not None, text or bytes goes as JSON."""
        producer, failures = self.producer(**{"enable.idempotence": False, "max.in.flight": 1}), []
        for parts in messages:
            key, value = (p if isinstance(p, str | bytes | None) else json.dumps(p) for p in parts)
            report = {"on_delivery": lambda failure, _: failures.append(str(failure or ""))}
            producer.produce(topic, value, key, **report, **options)
        producer.flush(TIMEOUT_SECONDS)
        assert failures == [""] * len(messages)

    def read(self, topic):
        """(partition, key, value) of every message, in each partition's order."""
        command = ["kcat", "-C", "-b", self.address, "-t", topic, "-e", "-q"]
        command += ["-X", "fetch.wait.max.ms=10", "-f", "%p\\t%k\\t%s\\n"]
        ended = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS, check=True)
        return [line.decode().split("\t") for line in ended.stdout.splitlines()]


def need_client_library():
    if b"built without Kafka" in BINARY.read_bytes():
        do_without("Kafka", "the program was built without librdkafka")


@contextmanager
def running_broker(folder):
    need_client_library()
    try:
        broker = Broker(folder)
    except Unavailable as reason:
        do_without("Kafka", str(reason))
    try:
        broker.format()
        broker.start()
        yield broker
    finally:
        broker.stop()


def write_properties(path, properties):
    path.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))
    return path


@contextmanager
def running_debezium(broker, database, folder, **connectors):
    """Kafka Connect with a PostgreSQL connector for each name, which starts its topics' names."""
    worker = {
        "bootstrap.servers": broker.address,
        "key.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "offset.storage.file.filename": folder / "offsets",
        "offset.flush.interval.ms": 500,
        "listeners": f"http://127.0.0.1:{free_ports(1)[0]}",
        "plugin.discovery": "service_load",
    }
    common = {
        "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
        "database.hostname": "127.0.0.1",
        "database.port": database.server.port,
        "database.user": database.server.user,
        "database.password": PASSWORD,
        "database.dbname": database.name,
        "plugin.name": "pgoutput",
        "publication.name": "everything",
        "poll.interval.ms": 20,
        "retriable.restart.connector.wait.ms": 500,
        "skipped.operations": "none",
    }
    files = [write_properties(folder / "worker.properties", worker)]
    for name, settings in connectors.items():
        names = {"name": name, "topic.prefix": name, "slot.name": name}
        files.append(write_properties(folder / f"{name}.properties", common | names | settings))
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    log = folder / "connect.log"
    process = broker.spawn(log, "org.apache.kafka.connect.cli.ConnectStandalone", *files)

    def is_streaming():
        assert process.poll() is None, f"Kafka Connect ended:\n{log.read_text()[-4000:]}"
        return log.read_text().count("Processing messages") >= len(connectors)

    try:
        wait_until(is_streaming)
        yield
    finally:
        process.kill()
        process.wait()
