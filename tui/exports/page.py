"""A report as one HTML page, with a map and a timeline. It has no script and loads nothing."""

from dataclasses import dataclass
from html import escape
from typing import Any

from tui.exports.charts import map_svg, timeline_figure
from tui.exports.outline import Listed, Passage, Section, heading, link, sections

_FIRST_HUE, _GOLDEN_ANGLE = 210, 137
_STYLE = """
:root { color-scheme: light dark; --faint: #8883; --tone: 38% }
@media (prefers-color-scheme: dark) { :root { --tone: 70% } }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
[style] { --ink: hsl(var(--hue) 65% var(--tone)) }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
svg { width: 100% }
svg circle, svg rect { fill: var(--ink, gray); opacity: .7 }
svg text { fill: CanvasText; text-anchor: middle }
svg ellipse, svg path { fill: none; stroke: var(--faint) }
.map text { font-weight: 600; paint-order: stroke; stroke: Canvas; stroke-width: 4 }
figure { margin: 1rem 0 2rem; font-size: .85rem }
figure .top { text-anchor: start }
figcaption span { display: inline-block; margin-right: .8rem }
figcaption span::before { content: "■ "; color: var(--ink, gray) }
details { border-left: 4px solid var(--ink, gray); margin: .5rem 0; padding: .2rem 0 .2rem .8rem }
details[open] { margin-bottom: 1.5rem }
summary { cursor: pointer }
summary q { display: block; margin-left: 1rem; font-size: .9rem; font-style: italic }
small, summary q { opacity: .72 }
ul { list-style: none; padding: 0 }
li { margin: .9rem 0; overflow-wrap: anywhere }
ol li { margin: .3rem 0 }
.long li { content-visibility: auto; contain-intrinsic-size: auto 5rem }
li p, blockquote { margin: .25rem 0; font-size: .9rem }
blockquote { padding-left: .7rem; border-left: 2px solid var(--faint) }
.title { font-weight: 600 }
.tag { padding: 0 .5rem; border-radius: 1rem; background: var(--faint); font-size: .8rem }
.note { padding: .35rem .7rem; border-radius: 4px; background: #e9b50026; white-space: pre-wrap }
mark { background: #e9b50059; color: inherit }
meter { width: 3rem }
"""


def as_page(report: dict[str, Any]) -> str:
    """One that is handed over has its groups open, and a list of sources in place of the map."""
    title, summary = map(escape, heading(report))
    parts, is_handover = sections(report), "handover" in report
    colours = [
        f' style="--hue: {(_FIRST_HUE + _GOLDEN_ANGLE * number) % 360}"' if part.position else ""
        for number, part in enumerate(parts)
    ]
    cited = {each.id: each for part in parts for each in part.documents if is_handover}
    sources = sorted(cited.values(), key=lambda each: (not each.date, each.date))
    lists = _Lists({each.id: number for number, each in enumerate(sources, 1)})
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{_STYLE}</style></head>
<body{"" if is_handover else ' class="long"'}><h1>{title}</h1><p>{summary}</p>
{map_svg(parts, colours, report["grid"]) if parts and not is_handover else ""}
{timeline_figure(parts, colours)}
{"".join(lists.details(part, colours[number], f' id="group-{number}"') for number, part in enumerate(parts))}
{f"<h2>Sources</h2><ol>{''.join(map(_source, sources, range(1, len(sources) + 1)))}</ol>" if sources else ""}
</body></html>
"""


@dataclass(frozen=True)
class _Lists:
    source_numbers: dict[str, int]
    """By id. Empty unless the page is handed over."""

    def details(self, section: Section, colour: str = "", anchor: str = "") -> str:
        inside = (
            "".join(map(self.details, section.children)) or f"<ul>{''.join(map(self._item, section.documents))}</ul>"
        )
        head = f"<b>{escape(section.label)}</b> ({len(section.documents):,}) <small>{escape(section.terms)}</small>"
        if section.sentence and not self.source_numbers:
            head += f"<q>{escape(section.sentence)}</q>"
        opened = " open" * bool(self.source_numbers)
        return f"<details{colour}{opened}><summary>{head}</summary><div{anchor}>{inside}</div></details>\n"

    def _item(self, document: Listed) -> str:
        head = [f'<span class="title">{_linked(document.title, document.location)}</span>']
        if number := self.source_numbers.get(document.id):
            head.append(f'<a href="#source-{number}">[{number}]</a>')
        elif (degree := document.membership) is not None:
            head.insert(0, f'<meter value="{degree}"></meter> <small>{degree:.2f}</small>')
        head += (f'<span class="tag">{escape(tag)}</span>' for tag in document.tags)
        about = f"<br><small>{escape(document.about)}</small>" * bool(document.about)
        note = f'<p class="note"><b>Note:</b> {escape(document.note)}</p>' * bool(document.note)
        return f"<li>{' '.join(head)}{about}{note}{''.join(map(_quotation, document.passages))}</li>\n"


def _quotation(passage: Passage) -> str:
    pieces: list[str] = []
    at = 0
    for start, end in passage.hits:
        pieces += escape(passage.text[at:start]), f"<mark>{escape(passage.text[start:end])}</mark>"
        at = end
    place = f" <small>({escape(passage.place)})</small>" * bool(passage.place)
    return f"<blockquote>{''.join(pieces)}{escape(passage.text[at:])}{place}</blockquote>"


def _source(document: Listed, number: int) -> str:
    about = "".join(f"{escape(each)} · " for each in (document.date, document.authors) if each)
    where = _linked(document.source, document.location)
    return f'<li id="source-{number}">{escape(document.title)}<br><small>{about}{where}</small></li>\n'


def _linked(text: str, location: str) -> str:
    url = link(location)
    return f'<a href="{escape(url)}" rel="noreferrer">{escape(text)}</a>' if url else escape(text)
