"""What the page's script is told of each paragraph. `page/types.js` describes the same data."""

from collections.abc import Iterator
from typing import Any

from turnto.diagnostics import Finding, Span
from turnto.editions.job import Job
from turnto.editions.map.chart import Card, Chart
from turnto.states.traffic import Traffic
from turnto.wording.whole_book import book_view


def details_of(job: Job, chart: Chart, traffic: Traffic) -> dict[str, Any]:
    # A picture would outweigh the map, so its description stands in for it.
    view, numbers = book_view(job, lambda _: ""), job.numbers
    printed = {each.id: each.html for each in view.paragraphs}
    return {
        "lang": view.lang,
        "start": numbers[chart.start],
        "plays": traffic.plays,
        "paragraphs": [
            {
                "number": numbers[each.id],
                "id": each.id,
                "name": chart.cards[each.id].name,
                "opening": chart.cards[each.id].opening,
                "marks": list(_marks(chart.cards[each.id])),
                "place": _place(each.span, job),
                "seen": traffic.seen[each.id],
                "html": printed.get(each.id, ""),
            }
            for each in job.in_printed_order
        ],
        "ways": [
            (numbers[source], numbers[target], kind, traffic.passed[source, target])
            for (source, target), kind in chart.ways.items()
        ],
        "findings": [_finding(each, job) for each in chart.findings],
    }


def _place(span: Span, job: Job) -> str:
    """Names a file from the book's folder, so that the map is the same wherever the book is kept."""
    return f"{span.file.removeprefix(job.folder.files.prefix)}, line {span.line}"


def _marks(card: Card) -> Iterator[tuple[str, str]]:
    """Each is the name of an icon, and words."""
    if card.is_start:
        yield "start", "Start"
    yield from (("ending", f"Ending: {each}" if each else "Ending") for each in card.endings)
    yield from (("fight", f"Fight: {each}" if each else "Fight") for each in card.fights)
    yield from (("tick", f"Can tick {each}") for each in card.ticks)
    if card.has_box:
        yield "box", "Has a box to tick"
    yield from (("start", f"Standing rule: {each}") for each in card.arrivals)
    if card.is_needed:
        yield "needed", "Needed: every win comes here"
    if card.is_lost and not card.endings:
        yield "lost", "Lost: no reader can win from here"
    yield from (("doom", f"Dooms: {each.deed}, {each.when}") for each in card.dooms)
    if card.is_cut_off:
        yield "error", "Cut off from the start"
    if card.is_dead_end:
        yield "error", "Dead end"


def _finding(finding: Finding, job: Job) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "hint": finding.hint,
        "place": _place(finding.span, job),
        "number": job.numbers.get(finding.paragraph or ""),
        "path": [job.numbers[each] for each in finding.play.path] if finding.play else [],
    }
