"""Runs commands as harness.Aisle does, with every catalog on OpenSearch."""

import json
from contextlib import closing

from harness import Aisle, wait_until
from opensearch_servers import Cluster, shared_node

MAY_MAKE_A_CATALOG = {"import", "apply", "demo", "write"}


class AisleOnCluster(Aisle):
    """It sets `catalog.engine` after any command that leaves a catalog without one."""

    def __init__(self, folder, **settings):
        super().__init__(folder)
        self.cluster = Cluster(shared_node().url)
        self.engine = self.cluster.engine(**settings)

    def run(self, *arguments, **options):
        result = super().run(*arguments, **options)
        words = list(map(str, arguments))
        if result.status == 0 and MAY_MAKE_A_CATALOG & set(words[:4]) and "--data" not in words:
            at = words.index("--catalog") if "--catalog" in words else len(words)
            self.move_to_cluster(words[at : at + 2], options.get("env"))
        return result

    def move_to_cluster(self, catalog, env):
        stored = super().run("--json", "config", *catalog, status=None, env=env)
        section = stored.json.get("catalog", {}) if stored.status == 0 else None
        if section is not None and "engine" not in section:
            document = json.dumps({"catalog": section | {"engine": self.engine}})
            super().run("apply", self.write(".engine.json", document), *catalog, env=env)

    def serve(self, *arguments, **options):
        """Waits for the comparison that a server starts with, since no answer is kept till then."""

        def has_compared():
            reply = client.get("/v1/catalogs/main/channels")
            return reply.status != 200 or reply.headers["Cache-Control"] != "no-store"

        server = super().serve(*arguments, **options)
        with closing(server.connect()) as client:
            wait_until(has_compared)
        return server

    def searches_answered(self):
        """By the cluster, so that no test passes because the embedded engine stood in."""
        stats = self.cluster.call("GET", f"/{self.cluster.prefix}*/_stats/search")
        return stats["_all"]["total"]["search"]["query_total"]

    def close(self):
        try:
            super().close()
        finally:
            self.cluster.drop(self.cluster.prefix)
