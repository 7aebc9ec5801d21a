"""Takes the manual's Markdown apart: its examples, headings, links and spans of code."""

import re
import shlex
from dataclasses import dataclass
from textwrap import dedent

from harness import ROOT

PAGES = {path.stem: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^ *(```|~~~)(\w*)\n(.*?)^ *\1$", re.MULTILINE | re.DOTALL)
HERE_DOCUMENT = re.compile(r"<<'?(\w+)'?")


@dataclass(frozen=True)
class Example:
    """One command, whose `language` is "sh", or a whole block of another language."""

    page: str
    line: int  # of its block
    language: str
    text: str
    output: str | None = None  # what a `console` block shows below the command

    def __str__(self):
        return f"{PAGES[self.page].name}:{self.line}: {self.text.splitlines()[0]}"


def is_whole(command):
    if opening := HERE_DOCUMENT.search(command):
        return command.splitlines()[-1] == opening[1]
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.endswith(("\\", "|", "&&"))


def commands_in(block, prompt):
    """Pairs of a command and the lines below it that lack the prompt."""
    commands = []
    for line in block.splitlines():
        if commands and not is_whole(commands[-1][0]):
            commands[-1][0] += f"\n{line}"
        elif not line.startswith(prompt):
            commands[-1][1].append(line)
        elif line.strip() and not line.startswith("#"):
            commands.append([line.removeprefix(prompt), []])
    return commands


def examples_of(page):
    text, examples = PAGES[page].read_text(), []
    assert not re.search(r"^ *(```|~~~)", prose_of(PAGES[page]), re.M), f"{page} has a stray fence"
    for block in BLOCK.finditer(text):
        line, language, body = text.count("\n", 0, block.start()) + 1, block[2], dedent(block[3])
        if language in ("sh", "console"):
            for command, below in commands_in(body, "$ " if language == "console" else ""):
                examples.append(Example(page, line, "sh", command, "\n".join(below) or None))
        else:
            examples.append(Example(page, line, language, body))
    return examples


def prose_of(path):
    return BLOCK.sub("", path.read_text())


def spans_of(path):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(path))]


def links_of(path):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose_of(path)))


def anchors_of(path):
    """As GitHub makes them."""
    anchors = set()
    for heading in re.findall(r"^#+ (.*)", prose_of(path), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        anchor, repeats = name, 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{name}-{repeats}"
        anchors.add(anchor)
    return anchors
