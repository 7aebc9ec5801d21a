"""Whether the output that a page shows is what the program gave.

A page may leave out members, elements and a list's items, and "..." stands for any text or lines.
All that it does show has to be there, in that order for lists and lines. Only clocks, sizes
of files, and ids that come by chance may differ.
"""

import json
import re
from decimal import Decimal
from xml.etree import ElementTree

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z"
RANDOM_ID = r"\b(?=\d*[a-f])[0-9a-f]{12,32}\b"
SIZE = r"\b[\d.]+ [kKM]B\b"
VARYING_MEMBERS = re.compile(
    r"\w+_ms|job|sequence|time|timestamp|at|since|computed_for|(checked|last_error)_at"
)


def pattern_of(shown, varying):
    pattern = ""
    for number, part in enumerate(re.split(f"(\\.\\.\\.|{'|'.join(varying)})", shown)):
        if number % 2 == 0:
            pattern += re.escape(part)
        elif part == "...":
            pattern += ".*"
        elif re.fullmatch(RANDOM_ID, part):
            pattern += f"[0-9a-f]{{{len(part)}}}"
        else:
            pattern += next(each for each in varying if re.fullmatch(each, part))
    return re.compile(pattern, re.DOTALL)


def is_text_like(shown, given):
    def tidy(text):
        return "\n".join(" ".join(line.split()) for line in text.strip().splitlines())

    return bool(pattern_of(tidy(shown), [TIME, RANDOM_ID, SIZE]).fullmatch(tidy(given)))


def are_among(shown, given, is_like):
    rest = iter(given)
    return all(any(is_like(item, other) for other in rest) for item in shown)


def is_value_like(shown, given, name=""):
    if isinstance(shown, dict):
        return (
            isinstance(given, dict)
            and bool(shown) == bool(given)
            and all(key in given and is_value_like(shown[key], given[key], key) for key in shown)
        )
    if isinstance(shown, list):
        return (
            isinstance(given, list)
            and bool(shown) == bool(given)
            and are_among(shown, given, is_value_like)
        )
    if type(shown) is not type(given):
        return False
    if isinstance(shown, str):
        varying = [RANDOM_ID, TIME] if VARYING_MEMBERS.fullmatch(name) else [RANDOM_ID]
        return bool(pattern_of(shown, varying).fullmatch(given))
    return shown == given or bool(VARYING_MEMBERS.fullmatch(name))


def values_in(text):
    """One JSON value after another. A member alone is taken as its object."""
    decoder, values = json.JSONDecoder(parse_float=Decimal, parse_int=Decimal), []
    rest = f"{{{text}}}" if text.startswith('"') else text
    while rest := rest.lstrip():
        value, end = decoder.raw_decode(rest)
        values.append(value)
        rest = rest[end:]
    return values


def is_element_like(shown, given):
    def own(element):
        return element.tag, element.attrib, (element.text or "").strip()

    return own(shown) == own(given) and are_among(shown, given, is_element_like)


def is_like(language, shown, given):
    if language == "json":
        return are_among(values_in(shown), values_in(given), is_value_like)
    if language == "xml":
        return is_element_like(ElementTree.fromstring(shown), ElementTree.fromstring(given))
    return is_text_like(shown, given)
