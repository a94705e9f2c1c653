"""The printed words, played with a pencil, against the engine with the same dice and the same choices."""

import random
import re
from html import unescape

import pytest

from support.books import ROOT, job_for
from support.pencil_books import pencil_book
from support.pencil_grammar import Unreadable
from support.pencil_reader import BULLET, INDENT, PencilReader
from turnto.engine.machine import begin, step
from turnto.model.sheet import Clock, Flag, Item, Number
from turnto.wording.sheet import sheet_view
from turnto.wording.whole_book import book_view

PLAYS, STEPS = 12, 60


class Disagreement(AssertionError):
    pass


def printed_lines(html):
    lines, depth = [], 0
    html = re.sub('<p class="choice[^>]*>|<li>', BULLET, str(html))
    html = re.sub("</t[dh]>(?!</tr>)", " | ", html)
    for piece in re.split(r"(<div[^>]*>|</div>)|</(?:p|li|tr|h3)>", html):
        if piece and piece.startswith(("<div", "</div")):
            depth += -1 if piece == "</div>" else 1
        elif words := unescape(re.sub("<[^>]*>", "", piece or "")).replace("\xa0", " ").strip():
            lines.append(INDENT * depth + words)
    return lines


def printed_sheet(job):
    for box in (box for row in sheet_view(job, "").rows for box in row):
        marks = ["" if box.kind == "list" else "☒" if each.ticked else "☐" for each in box.entries]
        named = [f"{mark} {each.label}" for mark, each in zip(marks, box.entries, strict=True) if each.label]
        yield f"{box.label}: {', '.join(named) or ''.join(marks)} {box.note}".replace("\xa0", " ").replace(
            ":  ", ": "
        )


def engine_play(program):
    """The same events as the pencil reader's. Its sheet is known only when it waits, so that comes later."""
    states = [each for each in program.sheet.declared if isinstance(each, Number | Flag | Item | Clock)]
    moment = begin(program, program.setups[0])
    while True:
        for paragraph in moment.entered:
            yield "enter", int(paragraph)
        sheet = {each.label: moment.values[each.variable] for each in states}
        waiting = program.code[moment.position]
        if moment.status == "roll":
            given = yield "roll", waiting.count, waiting.sides, sheet
        elif moment.status != "menu":
            yield moment.status, sheet
        elif len(moment.open) == 1:
            given = moment.open[0]
        else:
            order = sorted(moment.open, key=lambda index: waiting.choices[index].kind == "read-on")
            given = order[(yield "choose", [name_of(waiting.choices[index]) for index in order], sheet)]
        moment = step(program, moment, given)


def name_of(choice):
    if choice.paragraph:
        return int(choice.paragraph)
    return choice.label[0] if choice.kind == "action" else choice.kind.replace("-", " ")


def play_both(reader, program, chance):
    """How many events the two agreed on."""
    paper, screen, answer, path = reader.play(), engine_play(program), None, []
    for _ in range(STEPS):
        mine, theirs = paper.send(answer), screen.send(answer)
        if theirs[0] == "failed":
            break
        mine = (
            mine
            if "enter" in (mine[0], theirs[0])
            else (*mine, {**dict.fromkeys(theirs[-1], 0), **reader.sheet})
        )
        path.append(theirs[:-1] if theirs[0] != "enter" else theirs)
        if mine != theirs:
            text = "\n".join(reader.paragraphs[[each[1] for each in path[:-1] if each[0] == "enter"][-1]])
            raise Disagreement(f"after {path[-5:-1]}\npaper:  {mine}\nengine: {theirs}\n{text}")
        if mine[0] in ("end", "stuck"):
            break
        answer = chance.randrange(len(mine[1])) if mine[0] == "choose" else None
        answer = tuple(chance.randint(1, mine[2]) for _ in range(mine[1])) if mine[0] == "roll" else answer
    return len(path)


def play_book(text, folder, seed=0):
    job = job_for(text, folder)
    view, sheet = book_view(job, str), list(printed_sheet(job))
    paragraphs = {each.number: printed_lines(each.html) for each in view.paragraphs}
    rules = [line for page in view.front for line in printed_lines(page.html)]
    chance = random.Random(seed)
    return sum(
        play_both(PencilReader(paragraphs, sheet, rules), job.compiled.program, chance) for _ in range(PLAYS)
    )


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_a_pencil_reader_plays_the_same_game(first, tmp_path):
    events = sum(play_book(pencil_book(seed), tmp_path, seed) for seed in range(first, first + 20))
    assert events > 2_000


def test_the_pencil_reader_shares_no_code_with_turnto():
    for name in ("pencil_reader.py", "pencil_grammar.py"):
        source = (ROOT / "tests" / "support" / name).read_text("utf-8")
        imported = set(re.findall(r"^\s*(?:from|import) ([\w.]+)", source, re.M))
        assert imported <= {"re", "copy", "operator", "dataclasses", "itertools", "support.pencil_grammar"}


def bare_reminders(patch):
    from turnto.languages import load_language

    patch.setitem(load_language("").tables["wording"], "newly", "{condition}")


def lost_brackets(patch):
    from turnto.wording.describing import Describer

    patch.setattr(Describer, "part", lambda self, node, holds, among_all: self.condition(node, holds))


def rules_run_for_every_link(patch):
    patch.setattr("turnto.lower.paragraphs.assign_rules", lambda *given: None)


def unstated_default_limit(patch):
    from turnto.states import far_limits

    patch.setattr(far_limits._Reach, "_changed", lambda self, position, known: known)


def unprinted_final_rules(patch):
    patch.setattr("turnto.wording.paper.Paper._overdue", lambda self, section: "")


@pytest.mark.parametrize(
    "undo",
    [bare_reminders, lost_brackets, rules_run_for_every_link, unstated_default_limit, unprinted_final_rules],
)
def test_it_catches_a_fault_whose_fix_is_undone(undo, monkeypatch, tmp_path):
    undo(monkeypatch)
    with pytest.raises(Disagreement):
        for seed in range(120):
            try:
                play_book(pencil_book(seed), tmp_path, seed)
            except Unreadable:
                continue
