"""Follows one page of the manual from top to bottom, as its reader would.

Unless the page's test takes an example for itself, a command is run and has to succeed, YAML is
saved as shop.yaml and applied, and any other block is what the last command printed.
"""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager

from database_servers import find_program
from harness import BINARY, ROOT, TIMEOUT_SECONDS, assert_no_sanitizer_report, environment
from manual_exemptions import reason_to_skip
from manual_outputs import is_like
from manual_pages import examples_of
from web_server import web_server

CATALOG = "/v1/catalogs/main"
# An example gets no others, so none can install anything or become root.
PROGRAMS = ("cat", "cp", "curl", "env", "head")
SERVES = re.compile(r"(aisle|\./run) (serve|demo)\b")
SMALL_SAMPLE = ("--offers", "600")
USUAL_ADDRESS = re.compile(r"(localhost|127\.0\.0\.1):7700")
WEB_ORIGIN = re.compile(r"https?://(?!127\.0\.0\.1:)[\w.-]+(:\d+)?")
ADDRESS = re.compile(
    r"(?:://(?:[^/@\s]*@)?[\w.-]+(?::\d+)?|\b[a-z][\w.-]*:\d{4,5}\b|[\d.]{7,}:\d+)"
)
NOTHING_FOUND = re.compile(r'^(\{"total": ?0\b|0 (product|offer|record)s)', re.MULTILINE)


class Reader:
    def __init__(self, aisle, page, site, nowhere):
        self.aisle = aisle
        self.site = site
        self.nowhere = nowhere
        self.examples = [each for each in examples_of(page) if not reason_to_skip(each)]
        self.swaps = {}
        self.server = None
        self.output = ""
        self.headers = None
        self.variables = self.furnish()

    def furnish(self):
        """Makes the folder look like a clone, and returns the shell's variables."""
        programs = self.aisle.write(".bin/.curlrc", "fail-with-body\nsilent\nshow-error\n").parent
        for name in PROGRAMS:
            (programs / name).symlink_to(find_program(name, name))
        (programs / "aisle").symlink_to(BINARY)
        (self.aisle.folder / "run").symlink_to(BINARY)
        shutil.copytree(ROOT / "examples/shop", self.aisle.folder / "examples/shop")
        variables = {"PATH": str(programs), "CURL_HOME": str(programs)}
        # A web address that `adapt` did not recognise still ends at the test's own site.
        proxies = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), self.site.url)
        for name, value in (proxies | {"no_proxy": "127.0.0.1"}).items():
            variables[name] = variables[name.upper()] = value
        return variables

    def open_shop(self):
        """The state in which docs/first-steps.md leaves its reader."""
        self.aisle.run("import", "examples/shop/acme.csv")
        self.aisle.run("apply", "examples/shop/shop.yaml")
        self.make_key()

    def make_key(self):
        self.variables["KEY"] = self.aisle.json("keys", "create", "--role", "admin")["key"]
        self.headers = {"Authorization": f"Bearer {self.variables['KEY']}"}

    def serve(self, *arguments, command="serve"):
        """In the place of the server before it, as on one port."""
        if self.server:
            self.server.stop()
        self.server = self.aisle.serve(*arguments, command=command, env=self.variables)
        return self.server

    def call(self, method, path, body=None):
        """The JSON that an admin key gets from a route of the catalog."""
        reply = (self.server or self.serve()).request(method, CATALOG + path, body, self.headers)
        assert reply.status < 300, reply.text
        return reply.json

    def apply(self, text, *options):
        self.aisle.write("shop.yaml", text)
        return self.aisle.run("apply", "shop.yaml", *options, env=self.variables)

    def adapt(self, text):
        """Puts the test's own servers in the place of every address."""
        for shown, real in self.swaps.items():
            text = text.replace(shown, real)
        text = re.sub(r"--listen [\d.]+:\d+", "", text)
        if USUAL_ADDRESS.search(re.sub(r"\s#.*", "", text)):
            text = USUAL_ADDRESS.sub(f"127.0.0.1:{(self.server or self.serve()).port}", text)
        text = WEB_ORIGIN.sub(self.site.url, text)
        own = " ".join(
            [self.site.url, self.server.url if self.server else "", *self.swaps.values()]
        )
        for address in ADDRESS.findall(re.sub(r"\s#.*", "", text)):
            place = re.split("[/@]", address)[-1]
            is_own = place.startswith("127.0.0.1:") and re.search(rf"{place}\b", own)
            assert is_own, f"the page's test has to swap {place} for a server of its own"
        return text

    def before(self, text):
        """Follows the page up to the next example that has this text."""
        assert any(text in each.text for each in self.examples), f"no example left has {text}"
        while text not in self.examples[0].text:
            self.follow(self.examples.pop(0))

    def next(self, text):
        self.before(text)
        return self.examples.pop(0)

    def take(self, text):
        """That example, for the test to use as what it is."""
        return self.adapt(self.next(text).text)

    def take_early(self, text):
        """The same, for a file that the page shows after the command that reads it."""
        (example,) = (each for each in self.examples if text in each.text)
        self.examples.remove(example)
        return self.adapt(example.text)

    def run(self, text, status=0):
        """Follows that example, and returns what it printed."""
        self.follow(self.next(text), status)
        return self.output

    def shows(self, text, given):
        """That example has to show `given`, which is text or a JSON value."""
        example = self.next(text)
        self.compare(example, example.text, given if isinstance(given, str) else json.dumps(given))

    def compare(self, example, shown, given):
        for name, real in self.swaps.items():
            shown = shown.replace(name, real)
        shown = WEB_ORIGIN.sub(self.site.url, shown)
        assert is_like(example.language, shown, given), f"{example}\n{shown}\nbut it was\n{given}"

    def follow(self, example, status=0):
        if example.language == "yaml":
            self.apply(self.adapt(example.text))
        elif example.language != "sh":
            self.compare(example, example.text, self.output)
        elif SERVES.match(example.text):
            _, command, *arguments = shlex.split(self.adapt(example.text), comments=True)
            self.serve(*arguments, *SMALL_SAMPLE if command == "demo" else (), command=command)
        else:
            self.run_in_shell(example, status)

    def run_in_shell(self, example, status):
        """The variables that it sets are kept for the next command."""
        saved = self.aisle.folder / ".bin/variables"
        script = f"trap 'env -0 >{shlex.quote(str(saved))}' EXIT\n{self.adapt(example.text)}"
        ended = subprocess.run(
            [shutil.which("bash"), "-aeuo", "pipefail", "-c", script],
            cwd=self.aisle.folder,
            env=environment(self.variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        self.output = ended.stdout
        on_screen = ended.stderr + ended.stdout
        assert_no_sanitizer_report(ended.stderr)
        assert ended.returncode == status, f"{example}\nended with {ended.returncode}: {on_screen}"
        assert not NOTHING_FOUND.search(self.output), f"{example}\nfound nothing: {on_screen}"
        if example.output:
            self.compare(example, example.output, on_screen)
        for pair in os.fsdecode(saved.read_bytes()).split("\0")[:-1]:
            name, _, value = pair.partition("=")
            self.variables[name] = value


@contextmanager
def reading(aisle, page, has_shop=True):
    """Yields a Reader, and then follows whatever is left of the page."""
    with web_server() as site, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        reader = Reader(aisle, page, site, f"127.0.0.1:{closed.getsockname()[1]}")
        if has_shop:
            reader.open_shop()
        yield reader
        while reader.examples:
            reader.follow(reader.examples.pop(0))
