"""Draws Aisle's lead over each peer as an SVG chart, from the outputs of `./run bench race`.

usage: draw_leads.py RACE.json... > docs/images/leads.svg
"""

import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

PEERS = {"opensearch": "OpenSearch", "meilisearch": "Meilisearch", "tantivy": "tantivy"}
MEASURES = {
    "import": "Import",
    "text_offers": "Text search, by offer",
    "text_no_facets": "Text search, no facets",
    "text_products": "Text search, by product",
    "browse_offers": "Category page, by offer",
    "browse_products": "Category page, by product",
    "disk": "Disk",
}
WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT = 720, 20, 250, 650
PLOT_TOP, ROW, BAR, HEADING = 84, 22, 14, 34

# The chart has a background of its own, since a page's theme need not be the browser's.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.heading { font-weight: 600; font-size: 14px } .title { font-weight: 600; font-size: 16px }
.quiet { fill: #59636e } .paper { fill: #fff } .grid { stroke: #d8dee4 } .even { stroke: #59636e }
.ahead { fill: #0969da } .behind { fill: #bc4c00 }
.value { paint-order: stroke; stroke: #fff; stroke-width: 5px }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .quiet { fill: #9198a1 } .paper { fill: #0d1117 }
  .value { stroke: #0d1117 } .grid { stroke: #30363d } .even { stroke: #9198a1 }
  .ahead { fill: #4493f8 } .behind { fill: #f0883e }
}
"""


@dataclass(frozen=True)
class Race:
    peer: str
    offers: int
    leads: dict[str, float]  # by label


@dataclass(frozen=True)
class Axis:
    """Logarithmic, so that half as fast lies as far from even as twice as fast."""

    low: float
    high: float

    def place(self, lead: float) -> float:
        share = math.log(lead / self.low) / math.log(self.high / self.low)
        return round(PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT), 1)

    def ticks(self) -> list[float]:
        steps = (1, 2, 5) if self.high / self.low <= 1000 else (1,)
        every = (step * 10.0**power for power in range(-4, 6) for step in steps)
        return [tick for tick in every if self.low <= tick <= self.high]


def read_race(path: Path) -> Race:
    figures = json.loads(path.read_text())
    if "lead" not in figures or not PEERS.keys() & figures.keys():
        raise ValueError("it is not the output of a race with both sides")
    (peer,) = PEERS.keys() & figures.keys()
    leads = {
        label: figures["lead"][key] for key, label in MEASURES.items() if key in figures["lead"]
    }
    version = ".".join(figures[peer]["version"].split(".")[:2])
    return Race(f"{PEERS[peer]} {version}", figures["aisle"]["offers"], leads)


def times(lead: float) -> str:
    """A loss is never rounded up to even."""
    if lead < 1:
        return f"{math.floor(round(lead * 100, 6)) / 100:.2f}×"
    return f"{lead:.1f}×" if lead < 100 else f"{lead:,.0f}×"


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'
    )


def bar(axis: Axis, y: int, label: str, lead: float) -> list[str]:
    left, right = sorted((axis.place(1), axis.place(lead)))
    kind, note = ("ahead", "") if lead >= 1 else ("behind", ", Aisle loses")
    size = f'width="{max(right - left, 1):.1f}" height="{BAR}"'
    return [
        text(MARGIN + 12, y, label),
        f'<rect x="{left:g}" y="{y - BAR + 2}" {size} class="{kind}"/>',
        text(right + 6, y, times(lead) + note, "value"),
    ]


def grid(axis: Axis, bottom: int) -> list[str]:
    parts = []
    for tick in axis.ticks():
        x, style = axis.place(tick), "even" if tick == 1 else "grid"
        parts.append(f'<path d="M{x:g} {PLOT_TOP}V{bottom}" class="{style}"/>')
        parts.append(text(x, PLOT_TOP - 8, f"{tick:g}×", "quiet", "middle"))
    return parts


def in_words(race: Race) -> str:
    leads = "; ".join(f"{label.lower()}: {times(lead)}" for label, lead in race.leads.items())
    return f"Over {race.peer}: {leads}."


def draw(races: list[Race]) -> str:
    leads = [lead for race in races for lead in race.leads.values()]
    axis = Axis(min(1, *leads), max(2, *leads))
    rows, y = [], PLOT_TOP - HEADING // 2
    for race in races:
        y += HEADING
        rows.append(text(MARGIN, y, f"Over {race.peer}", "heading"))
        for label, lead in race.leads.items():
            y += ROW
            rows += bar(axis, y, label, lead)
    height = y + MARGIN + 8
    title = f"Aisle's lead at {races[0].offers:,} offers"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
        f'height="{height}" role="img" aria-labelledby="title description">',
        f'<title id="title">{title}</title>',
        f'<desc id="description">{escape(" ".join(map(in_words, races)))}</desc>',
        f"<style>{STYLE}</style>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" class="paper"/>',
        text(MARGIN, 28, title, "title"),
        text(MARGIN, 48, "Times as fast, or as small on disk. The scale is logarithmic.", "quiet"),
    ]
    return "\n".join([*parts, *grid(axis, y + 8), *rows, "</svg>"])


def main(paths: list[str]) -> None:
    races = []
    for path in paths:
        try:
            races.append(read_race(Path(path)))
        except (OSError, ValueError) as problem:
            sys.exit(f"{path}: {problem}")
    if len({race.offers for race in races}) > 1:
        sys.exit("the races have different numbers of offers; run them on one feed")
    print(draw(races))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        sys.exit(__doc__)
    main(sys.argv[1:])
