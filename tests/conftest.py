"""Fixtures for tests of the real binary, which is $AISLE or else build/aisle."""

import pytest

pytest.register_assert_rewrite(
    "browsing",
    "churn",
    "database_sources",
    "following",
    "harness",
    "releasing",
    "scraping",
    "writing",
)

from browsing import running_browser, tab_in  # noqa: E402
from database_servers import running_postgres  # noqa: E402
from harness import BINARY, ENGINE, SHARED_DATA, aisle_in  # noqa: E402
from kafka_broker import running_broker  # noqa: E402
from opensearch_servers import (  # noqa: E402
    cluster_on,
    prepare_shared_node,
    shared_node,
    stop_shared_node,
)
from web_server import web_server  # noqa: E402

# These feed the program what strangers send, or go deepest into the index.
SANITIZED = """algolia damage feed_dialects feed_faults feed_formats http messy_queries model
    score_bounds search uploads writes""".split()
TOO_HEAVY_TO_SANITIZE = ("slow", "browser", "upstream", "opensearch")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        prepare_shared_node()
        config.add_cleanup(stop_shared_node)


def pytest_itemcollected(item):
    if "opensearch" in item.fixturenames:
        item.add_marker("opensearch")
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    is_heavy = any(map(item.get_closest_marker, TOO_HEAVY_TO_SANITIZE))
    if item.path.stem.removeprefix("test_") in SANITIZED and not is_heavy:
        item.add_marker("sanitized")
    if ENGINE != "embedded" and (marker := item.get_closest_marker("embedded_only")):
        item.add_marker(pytest.mark.skip(f"the engines differ in {marker.args[0]}"))


def pytest_sessionstart():
    if not BINARY.is_file():
        raise pytest.UsageError(f"{BINARY} is missing: build it, or name another in $AISLE")


def pytest_report_header():
    return f"binary: {BINARY}"


@pytest.fixture
def aisle(tmp_path):
    """Commands on a fresh data folder: `aisle.run("import", aisle.write("a.csv", text))`."""
    with aisle_in(tmp_path) as commands:
        yield commands


@pytest.fixture
def server(aisle):
    """A server on that folder, started while it is empty. `aisle.serve()` starts one later."""
    return aisle.serve()


@pytest.fixture
def site():
    """A loopback web server, for feeds and webhooks: `site.page("/a.csv", text)` is a URL."""
    with web_server() as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    with running_browser() as started:
        yield started


@pytest.fixture
def tab(browser):
    """A Playwright page. A script's error, a blocked load or an outside request fails the test."""
    with tab_in(browser) as opened:
        yield opened


@pytest.fixture(scope="module")
def postgres():
    """PostgreSQL, ready for logical replication. `postgres.new_database()` gives a test its own."""
    with running_postgres() as started:
        yield started


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """Kafka. Each test has topics of its own."""
    with running_broker(tmp_path_factory.mktemp("kafka")) as running:
        yield running


@pytest.fixture(scope="session")
def opensearch():
    """The OpenSearch node that the whole run shares."""
    return shared_node()


@pytest.fixture
def cluster(opensearch):
    """Names of its own on that node: `cluster.engine()` is a value for `catalog.engine`."""
    with cluster_on(opensearch) as own:
        yield own


@pytest.fixture(scope="session")
def shared_data():
    """Real feeds and catalogs, which are not ours to put in the repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("there is no ../shared/data")
    return SHARED_DATA
