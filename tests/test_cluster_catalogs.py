"""Catalogs of one data folder on different clusters."""

import signal

from harness import bearer, csv_feed, problem, wait_until
from opensearch_servers import Cluster, own_node
from releasing import configure
from replicating import start_replica
from writing import Writes


def total(server, catalog, **search):
    return server.search(catalog, **search)["total"]


def test_each_catalog_is_on_its_own_cluster_and_outlives_the_others(aisle, cluster):
    def names_in(each):
        return sorted(each.call("GET", f"/{cluster.prefix}*/_alias"))

    def assert_main_works(server, key):
        reply = Writes(server, admin).send("PUT", "api", key, {"title": key})
        assert (reply.status, reply.headers["Aisle-Cluster"]) == (201, None)
        assert total(server, "main", q=key) == 1
        assert server.get("/readyz").status == 200

    with own_node() as node:
        abroad = Cluster(node.url)
        abroad.prefix, abroad.alias = cluster.prefix, f"{cluster.prefix}-abroad"
        for name, each, count in (("main", cluster, 3), ("abroad", abroad, 5)):
            aisle.run("import", aisle.write("acme.csv", csv_feed(count)), "--catalog", name)
            configure(aisle, "--catalog", name, catalog={"engine": each.engine()})
        admin = bearer(aisle, "admin")
        server = aisle.serve()
        Writes(server, admin, "abroad").one("put", "api", "poncho", {"title": "Poncho"})

        for each, count in ((cluster, 3), (abroad, 6)):
            assert names_in(each) == [f"{each.alias}.000001", f"{each.alias}.control"]
            assert len(each.documents()) == count
        assert (total(server, "main"), total(server, "abroad")) == (3, 6)
        replica = start_replica(aisle, abroad)
        assert total(replica, "abroad") == 6
        problem(replica.get("/v1/catalogs/main/search"), 404)

        # It takes connections and answers nothing, so these two requests stay under way.
        node.process.send_signal(signal.SIGSTOP)
        writer, shopper = server.connect().connection, server.connect().connection
        headers = admin | {"Content-Type": "application/json"}
        writer.request("PUT", "/v1/catalogs/abroad/offers/api/late", '{"title":"Late"}', headers)
        shopper.request("GET", "/v1/catalogs/abroad/search?q=shirt")
        assert_main_works(server, "stalled")

        node.kill()
        assert shopper.getresponse().status == 503
        late = writer.getresponse()
        assert (late.status, late.headers["Aisle-Cluster"]) == (201, "behind")
        problem(server.get("/v1/catalogs/abroad/search", q="late"), 503)
        assert_main_works(server, "dead")
        server.stop()
        assert_main_works(aisle.serve(), "restarted")
        aisle.run("import", aisle.write("acme.csv", csv_feed(4)))
        wait_until(lambda: len(cluster.documents()) == 7)
