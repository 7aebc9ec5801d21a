"""Real Redis and RabbitMQ servers on loopback, each with a plain port and one for TLS."""

import os
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress

import pika
import redis

from database_servers import PASSWORD, do_without, find_program
from following import make_certificate
from harness import BINARY, TIMEOUT_SECONDS, wait_until
from kafka_broker import free_ports


class QueueServer:
    def __init__(self, folder):
        if f"built without {self.name}".encode() in BINARY.read_bytes():
            do_without(self.name, "the program was built without its client library")
        self.folder = folder
        self.port, self.tls_port, self.other_port = free_ports(3)
        self.certificate = make_certificate(folder / "server.pem", "DNS:localhost")
        self.process = None

    def spawn(self, command, **variables):
        with (self.folder / "server.log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return subprocess.Popen(
                list(map(str, command)), cwd=self.folder, env=os.environ | variables, **streams
            )

    def answers(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()[-4000:]
        with suppress(OSError, *self.errors):
            socket.create_connection(("127.0.0.1", self.port)).close()
            self.greet()
            return True

    def start(self):
        self.process = self.launch()
        wait_until(self.answers)

    def stop(self, how=signal.SIGKILL):
        if self.process:
            self.process.send_signal(how)
            self.process.wait(TIMEOUT_SECONDS)

    def restart(self):
        self.stop()
        self.start()


class Redis(QueueServer):
    """It keeps nothing on disk, so a restart loses every list."""

    name, errors = "Redis", (redis.RedisError,)

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/3"
        self.client = redis.Redis.from_url(self.url, decode_responses=True)

    def launch(self):
        command = [find_program("Redis", "redis-server"), "--bind", "127.0.0.1", "--save", ""]
        command += ["--port", self.port, "--requirepass", PASSWORD, "--tls-port", self.tls_port]
        command += ["--tls-cert-file", self.certificate, "--tls-key-file", self.certificate]
        return self.spawn([*command, "--tls-auth-clients", "no"])

    def greet(self):
        self.client.ping()

    def settings(self, name):
        return {"type": "redis", "broker": self.url, "list": name}

    def create(self, name):
        """A list is there once it has an item."""

    def send(self, name, *messages):
        self.client.rpush(name, *messages)

    def is_drained(self, name):
        return not self.client.keys(f"{name}*")


class RabbitMQ(QueueServer):
    name, errors = "RabbitMQ", (pika.exceptions.AMQPError, OSError)

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"amqp://shop:{PASSWORD}@127.0.0.1:{self.port}"
        (folder / "plugins").write_text("[].")
        (folder / "rabbitmq.conf").write_text(
            f"""listeners.tcp.1 = 127.0.0.1:{self.port}
listeners.ssl.1 = 127.0.0.1:{self.tls_port}
ssl_options.cacertfile = {self.certificate}
ssl_options.certfile = {self.certificate}
ssl_options.keyfile = {self.certificate}
default_user = shop
default_pass = {PASSWORD}
"""
        )
        self.mapper = None

    def launch(self):
        """With a port mapper of its own: Erlang would start one that stays, on every address."""
        program = find_program("RabbitMQ", "rabbitmq-server", "/usr/lib/rabbitmq/bin")
        if not self.mapper:
            (self.mapper_port,) = free_ports(1)
            mapper = find_program("RabbitMQ", "epmd")
            self.mapper = self.spawn([mapper, "-address", "127.0.0.1", "-port", self.mapper_port])
        options = "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none -noinput -start_epmd false"
        return self.spawn(
            [program],
            HOME=str(self.folder),
            ERL_EPMD_PORT=str(self.mapper_port),
            RABBITMQ_ALLOW_INPUT="1",  # then the script becomes the server, and can be killed
            RABBITMQ_CONF_ENV_FILE=str(self.folder / "none"),
            RABBITMQ_CONFIG_FILE=str(self.folder / "rabbitmq.conf"),
            RABBITMQ_DIST_PORT=str(self.other_port),
            RABBITMQ_ENABLED_PLUGINS_FILE=str(self.folder / "plugins"),
            RABBITMQ_LOG_BASE=str(self.folder),
            RABBITMQ_LOGS="-",
            RABBITMQ_MNESIA_BASE=str(self.folder / "data"),
            RABBITMQ_NODENAME="aisle@localhost",
            RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=f"{options} -kernel inet_dist_use_interface "
            "{127,0,0,1}",
        )

    @contextmanager
    def channel(self):
        with closing(pika.BlockingConnection(pika.URLParameters(self.url))) as connection:
            yield connection.channel()

    def greet(self):
        with self.channel():
            pass

    def settings(self, name):
        return {"type": "rabbitmq", "broker": self.url, "queue": name}

    def create(self, name, **arguments):
        with self.channel() as channel:
            channel.queue_declare(name, durable=True, arguments=arguments)

    def send(self, name, *messages, exchange=""):
        """Returns once the broker has them on disk."""
        with self.channel() as channel:
            channel.confirm_delivery()
            for message in messages:
                properties = pika.BasicProperties(delivery_mode=2)
                channel.basic_publish(exchange, name, message, properties, mandatory=True)

    def is_drained(self, name):
        """Only once no consumer is left does this count what was not acknowledged."""
        with self.channel() as channel:
            state = channel.queue_declare(name, passive=True).method
            return state.message_count == 0 and state.consumer_count == 0


@contextmanager
def running(kind, folder):
    server = kind(folder)
    try:
        server.start()
        yield server
    finally:
        server.stop()
        if mapper := getattr(server, "mapper", None):
            mapper.kill()
            mapper.wait()
