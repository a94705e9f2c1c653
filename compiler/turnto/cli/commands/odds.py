"""`turnto odds`: how hard the book is."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

from turnto.checks.report import compiles
from turnto.cli.arguments import add_book, add_format, add_goal, add_search
from turnto.cli.checking import report_text
from turnto.cli.commands import Result
from turnto.cli.presets import goal_for, presets_for
from turnto.host.books import open_book
from turnto.host.reports import finding_json, report_json
from turnto.host.second_core import on_both_cores
from turnto.host.terminal import Progress
from turnto.model.needs import Needs
from turnto.model.program import Setup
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

    def odds_for(setup: Setup, progress: Callable[[str], None]) -> CharacterOdds:
        return next(book_odds(compiled, presets, options.budget, goal, progress, [setup]))

    # Each character is worked out afresh, so that the figures are the same on any computer.
    jobs: list[Callable[[Callable[[str], None]], CharacterOdds | Needs | None]]
    jobs = [partial(odds_for, setup) for setup in compiled.usual_setups]
    jobs.append(partial(workspace.needs, presets, goal, options.budget))
    answers = on_both_cores(jobs, progress)
    characters = [each for each in answers if isinstance(each, CharacterOdds)]
    needs = answers[-1] if isinstance(answers[-1], Needs) else None
    findings = [finding_json(finding) for finding in project.findings]
    data = {**odds_json(characters), "needs": needs and asdict(needs), "findings": findings}
    return Result(0, data, [*odds_text(characters, compiled.program.sheet.score), *needs_text(needs)])
