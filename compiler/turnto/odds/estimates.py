"""Simulated figures for the endings, wherever none could be worked out."""

from collections.abc import Sequence
from dataclasses import replace

from turnto.graph.links import paragraph_graph
from turnto.model.compiled import Compiled
from turnto.odds.figures import FIGURES, CharacterOdds, EndingOdds
from turnto.odds.learning import Learner
from turnto.odds.sampling import STATES_PER_PLAY, Sample, Sampler, guided_by, interval_of, margin_of
from turnto.odds.solved import Solved
from turnto.states.witness import play_from

# Plays, and states.
_FOR_A_ROUTE = 15, 15_000
_FEW_PLAYS = 200
_PLAYS = 2_000
_PRACTICE_PLAYS = 2_500
_PRACTICE_STATES = 100_000
_ENDINGS_PRACTISED = 3
_NEARLY_SURE = 0.95


def estimate_endings(
    odds: CharacterOdds,
    compiled: Compiled,
    endings: Sequence[str],
    sampler: Sampler,
    sample: Sample,
    solved: Solved,
) -> None:
    """Each ending gets a reader who heads for it. Every such reader is evidence about every ending."""
    samples, budget = [sample], sampler.budget
    unsolved = [each for each in endings if (each, "max") not in solved.figures]
    plays = min(max(sample.plays // (2 * len(unsolved) or 1), _FEW_PLAYS), _PLAYS)
    routes = []
    for at, (flow, reader) in enumerate(solved.readers):
        is_evidence = at == 0 and not solved.is_goal_known
        count, states = (_PLAYS, _PRACTICE_STATES) if is_evidence else _FOR_A_ROUTE
        informed = replace(sampler, flow=flow).sample(reader, count, states)
        routes += informed.routes
        samples += [informed] if is_evidence else []
    for ending in unsolved:
        reader = guided_by(sampler.flow, _nearness(compiled, ending), ending not in sampler.mishaps)
        samples.append(sampler.sample(reader, plays, plays * STATES_PER_PLAY))
    doubtful = [
        ending
        for ending in sorted(unsolved, key=lambda each: each != odds.goal)
        if 0 < max(each.share(ending) for each in samples) < _NEARLY_SURE and ending not in sampler.mishaps
    ]
    for ending in doubtful[: 0 if solved.is_goal_known else _ENDINGS_PRACTISED]:
        learner = Learner(ending, sample.share(ending))
        with budget.attempt(budget.left // 4):
            sampler.train(learner, _PRACTICE_PLAYS, _PRACTICE_STATES)
            samples.append(sampler.sample(learner.read, _PLAYS, _PRACTICE_STATES))
    odds.endings = [_row(each, samples, solved, each == odds.goal) for each in endings]
    if routes := [*routes, *(route for each in samples for route in each.routes)]:
        shortest = min(routes, key=lambda route: len(route.path))
        odds.route = play_from(compiled.program, sampler.setup, sampler.presets, shortest)


def _row(ending: str, samples: list[Sample], solved: Solved, is_goal: bool) -> EndingOdds:
    # By what each sample is sure of, so that the luck of a few long plays does not stand for best play.
    told = (
        max(samples, key=lambda each: interval_of(each.share(ending), each.plays)[0]),
        min(samples, key=lambda each: interval_of(each.share(ending), each.plays)[1]),
    )
    sampled = dict(zip(FIGURES, (*told, samples[0]), strict=True))
    exact = {name: solved.figures[ending, name] for name in FIGURES if (ending, name) in solved.figures}
    margins = (
        margin_of(each.share(ending), each.plays) for name, each in sampled.items() if name not in exact
    )
    most, least, random = (exact.get(name, each.share(ending)) for name, each in sampled.items())
    bounds = solved.bounds if is_goal else None
    if bounds:
        is_close = bounds.most - bounds.least < margin_of(most, told[0].plays)
        most = bounds.least if is_close else min(max(most, bounds.least), bounds.most)
    # An estimate may have strayed past a figure that is known.
    least = least if "min" in exact else min(least, most, random)
    random = random if "random" in exact else max(min(random, most), least)
    return EndingOdds(
        ending,
        most,
        least,
        random,
        len(exact) == len(FIGURES),
        max(margins, default=0.0),
        tuple(exact),
        bounds,
    )


def _nearness(compiled: Compiled, ending: str) -> dict[str, float]:
    import networkx as nx

    graph, rules = paragraph_graph(compiled), compiled.facts.standing_rules
    distance = nx.shortest_path_length(graph, target=ending)
    worth = {paragraph: 1 / (1 + steps) for paragraph, steps in distance.items()}
    if any(rule.then in worth for rule in rules):
        # A standing rule can take the reader there from wherever play goes on.
        worth = {each: 1 / len(graph) for each in graph if graph.out_degree(each)} | worth
    return worth
