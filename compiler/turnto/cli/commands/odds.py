"""`turnto odds`: how hard the book is."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict

from turnto.checks.report import compiles
from turnto.cli.arguments import add_book, add_format, add_goal, add_search
from turnto.cli.checking import report_text
from turnto.cli.commands import Result
from turnto.cli.presets import goal_for, presets_for
from turnto.host.books import open_book
from turnto.host.reports import finding_json, report_json
from turnto.host.second_core import on_second_core
from turnto.host.terminal import Progress
from turnto.model.needs import Needs
from turnto.odds.figures import CharacterOdds


def add_arguments(parser: ArgumentParser) -> None:
    add_book(parser)
    add_format(parser)
    add_goal(parser)
    add_search(parser)


def run(options: Namespace, progress: Progress) -> Result:
    workspace = open_book(options.book)
    project = workspace.project
    compiled = project.compiled
    if compiled is None or not compiles(project.findings):
        report = workspace.findings()
        return Result(
            1, {"odds": [], "characters": [], **report_json(report)}, report_text(workspace, report)
        )
    # Imported here, since numpy takes longer to load than a small book takes to check.
    from turnto.cli.odds import needs_text, odds_json, odds_text
    from turnto.odds.whole_book import book_odds

    goal = goal_for(compiled, options.goal)
    presets = presets_for(compiled.program, options.option)
    setups, half = compiled.usual_setups, len(compiled.usual_setups) // 2

    def smaller_half(progress: Callable[[str], None]) -> tuple[list[CharacterOdds], Needs | None]:
        first = list(book_odds(compiled, presets, options.budget, goal, progress, setups[:half]))
        return first, workspace.needs(presets, goal, options.budget, progress)

    # The work is split in the same way on any computer, so that the figures are the same.
    with on_second_core(smaller_half, progress) as wait:
        last = list(book_odds(compiled, presets, options.budget, goal, progress, setups[half:]))
        first, needs = wait()
    characters = first + last
    findings = [finding_json(finding) for finding in project.findings]
    data = {**odds_json(characters), "needs": needs and asdict(needs), "findings": findings}
    return Result(0, data, [*odds_text(characters, compiled.program.sheet.score), *needs_text(needs)])
