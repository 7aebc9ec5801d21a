"""Keeps generated requests from naming any host or file for the server to reach."""

import schemathesis

# A time zone, an encoding and a locale are each looked up in the system's files.
REACHING = {"deliver", "fetch", "time_zone", "encoding", "locale"}


def without_reaching(value):
    if isinstance(value, dict):
        return {
            name: without_reaching(item) for name, item in value.items() if name not in REACHING
        }
    if isinstance(value, list):
        return [without_reaching(item) for item in value]
    return value


@schemathesis.hook
def before_call(context, case, kwargs):
    case.body = without_reaching(case.body)
    case.query = without_reaching(case.query)
