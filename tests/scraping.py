"""Reads /metrics, and holds it to Prometheus's text format."""

import re

SAMPLE = re.compile(r'(aisle_\w+)\{((?:\w+="(?:[^"\\\n]|\\["\\n])*",?)*)} (\d+(?:\.\d+)?)')


def metrics(server, headers=None):
    """By name, the labels and value of each sample. Each has to follow its own TYPE."""
    reply = server.get("/metrics", headers)
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    found = {}
    for text in reply.text.splitlines():
        if text.startswith("# TYPE "):
            family, kind = text.split()[2:]
            suffixes = ["_bucket", "_sum", "_count"] if kind == "histogram" else [""]
            names = [family + suffix for suffix in suffixes]
            assert not found.keys() & names
            found |= {name: {} for name in names}
        elif not text.startswith("# HELP "):
            sample = SAMPLE.fullmatch(text)
            assert sample and sample[1] in names, text
            found[sample[1]][sample[2]] = float(sample[3])
    return found
