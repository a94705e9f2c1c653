"""The printed words of one block, with each rule spelt out before the number that the reader turns to."""

import re
from collections.abc import Sequence
from itertools import dropwhile, groupby

from turnto.model.book import Block, Inline, Link, Mark, Rule, Text, plain_text, walk
from turnto.records import record
from turnto.wording.edition import Edition, sentence_start
from turnto.wording.instructions import Instruction, for_copies, instruction_for
from turnto.wording.sentences import as_aside, in_full, in_passing, leading_to
from turnto.wording.voice import Clause, bare, capitalised, ends_sentence, with_stop


@record
class Written:
    """`forks` says that the last words are "if…, turn to…"; `has_condition` that they include the guard."""

    html: str
    forks: bool
    has_condition: bool


def postponed_link(paper: Edition, block: Block) -> Link | None:
    """A choice's link, if rules beneath the choice must be read before its number."""
    ways = paper.ways(block)
    beneath = walk(tuple(child for child in block.children if child.kind != "list"))
    is_choice = paper.voice.facts.roles.get(block) == "choice"
    return (
        ways[0]
        if is_choice and len(ways) == 1 and any(each.rules or each.guard for each in beneath)
        else None
    )


class Writer:
    """`condition` is a choice's guard, to follow its name if it can. `forks` is as for the block before."""

    def __init__(self, paper: Edition, block: Block, condition: str = "", forks: bool = False) -> None:
        self._paper, self._voice, self._block = paper, paper.voice, block
        self._ways = paper.ways(block)
        role = self._voice.facts.roles.get(block)
        self._is_only_way = role is not None and len(self._ways) == 1
        self._is_optional = bool(block.guard and block.guard.kind == "may" and role != "choice")
        # The rules of a secret choice are only for the reader who finds the answer.
        self._is_optional |= role == "choice" and any(rule.kind == "secret" for rule in block.rules)
        self._is_postponed = postponed_link(paper, block) is not None
        self._is_conditional = bool(block.guard or role)
        self._condition, self._has_condition = condition, False
        self._owners = self._voice.facts.rule_links
        self._has_rival = block in self._voice.facts.with_other_ways
        self._late: list[Rule] = []
        self._is_run_on = False
        self._last_rule_ends = 0
        self._html = self._afterword = ""
        self._fork_at = 0 if forks and not self._is_conditional else -1

    def write(self) -> Written:
        inlines, position = self._arranged(), 0
        while position < len(inlines):
            inline, run = inlines[position], self._run_of_rules(inlines[position:])
            position += len(run) or 1
            if run:
                self._rules([each for each in run if isinstance(each, Rule)], inlines[position:])
                self._last_rule_ends = len(self._html.rstrip())
            elif isinstance(inline, Link) and inline in self._ways:
                self._link(inline, inlines[position:])
            elif isinstance(inline, Text) and self._is_run_on and inline.text.strip():
                rest = self._paper.append("", inline)
                self._html, self._is_run_on = self._html + self._voice.continued(rest), False
            elif isinstance(inline, Text) and inline.text.startswith(".") and ends_sentence(self._html):
                self._html = self._paper.append(self._html.rstrip(), Text(inline.text[1:]))
            else:
                self._html = self._paper.append(self._html, inline)
        html = self._html.strip()
        if (
            self._ways
            and self._block.kind != "cell"
            and (self._is_postponed or re.search(r"</a>(</\w+>)*$", html))
        ):
            html = with_stop(html)
        if self._afterword:
            html = f"{with_stop(html)} {capitalised(self._afterword)}"
        return Written(html, self._follows_fork(len(self._html)), self._has_condition)

    def _arranged(self) -> list[Inline]:
        """The inlines, less the rules written after the link that they go with: those wait in `_late`."""
        inlines = list(self._block.inlines)
        # A rule after `{end}` never runs.
        unrun = list(dropwhile(lambda rule: rule.kind != "end", self._block.rules))
        inlines = [each for each in inlines if not (each in unrun and self._is_standard(each))]
        if not self._ways:
            return inlines
        link = self._ways[0]
        at = inlines.index(link)
        rules = [
            each
            for position, each in enumerate(inlines)
            if isinstance(each, Rule)
            and self._paper.is_instruction(each)
            and not self._voice.is_as_typed(each)
            and position > inlines.index(self._owners.get(each, link))
        ]
        rest = plain_text(tuple(inlines[at + 1 :])).strip()
        in_sentence = [each for each in rules if each.words and not ends_sentence(plain_text(each.words))]
        goes_on = bool(rest) and (rest[0].islower() or rest[0] == ",") and not re.search(r"[.!?] \w", rest)
        if link.words and len(self._ways) == 1 and goes_on and (self._is_only_way or in_sentence):
            # "[Jump](#2) and [lose 1 Life]{…}" is said whole, and the number comes after it.
            self._late = [each for each in rules if each not in in_sentence]
            inlines[at : at + 1] = link.words
            return [*(each for each in inlines if each not in self._late), link]
        self._late, kept = rules, inlines[: at + 1]
        for inline in inlines[at + 1 :]:
            if inline not in rules:
                is_mark = isinstance(inline, Text) and inline.text[:1] in tuple(".,;:")
                while is_mark and isinstance(last := kept[-1], Text) and last.text.endswith(" "):
                    kept[-1:] = [Text(last.text.rstrip())] if last.text.strip() else []
                kept.append(inline)
            elif (inline in in_sentence or inline in self._owners) and isinstance(last := kept[-1], Text):
                kept[-1] = Text(self._voice.without_joint(last.text))
        return kept

    def _is_standard(self, inline: Inline) -> bool:
        return isinstance(inline, Rule) and inline.words is None and self._paper.is_instruction(inline)

    def _run_of_rules(self, inlines: Sequence[Inline]) -> Sequence[Inline]:
        """Neighbouring rules in standard wording share their sentences; one in own words stands alone."""
        length = int(self._paper.is_instruction(inlines[0]))
        for position, inline in enumerate(inlines):
            if self._is_standard(inline):
                length = position + 1
            elif position == 0 or not (isinstance(inline, Text) and not inline.text.strip()):
                break
        return inlines[:length]

    def _instructions(self, rules: Sequence[Rule]) -> list[Instruction]:
        instructions = []
        for _, (first, *again) in groupby(
            rules, lambda rule: rule.source if rule.words is None else id(rule)
        ):
            together = for_copies(self._voice, first, 1 + len(again)) if again else None
            instructions += [together] if together else [self._instruction(each) for each in (first, *again)]
        return instructions

    def _instruction(self, rule: Rule) -> Instruction:
        instruction = instruction_for(self._voice, rule)
        if rule.words is not None:
            words = self._paper.inlines(rule.words)
            instruction.clauses = [Clause(words, ends_sentence(words))] if words else []
            instruction.stats = [
                each for each in instruction.stats if not _has_figures(plain_text(rule.words), each)
            ]
        return instruction

    def _rules(self, rules: Sequence[Rule], after: Sequence[Inline]) -> None:
        voice, before, own = self._voice, bare(self._html).strip(), rules[0].words
        instructions = self._instructions(rules)
        following = plain_text(tuple(after)).strip()
        goes_on = bool(following) and (following[0].islower() or following[0] in ",;:)")
        is_joined = bool(before) and voice.without_joint(before) != before
        has_stats = any(each.stats for each in instructions)
        is_first = ends_sentence(before) or not before
        # The rule and the words after it are one sentence, and nothing joins them yet.
        runs_on = (following[:1].islower() or (rules[0] in self._owners and following[:1].isalpha())) and (
            not voice.starts_with(following, "joints") and (is_first or is_joined)
        )
        if own and not ends_sentence(plain_text(own)) and not has_stats:
            self._html += in_passing(voice, instructions)
        elif runs_on and own is None:
            self._add_clause(leading_to(voice, instructions, ""), is_first)
            self._is_run_on = True
        elif goes_on and (is_first or is_joined) and not has_stats and own is None:
            self._add_clause(in_passing(voice, instructions), is_first)
        elif goes_on and not ends_sentence(before) and not has_stats:
            self._html += (
                in_passing(voice, instructions) if is_joined or not before else as_aside(voice, instructions)
            )
        elif words := in_full(voice, instructions, self._is_conditional):
            if is_joined:
                self._html += voice.continued(words, is_ours=own is None)
            elif not before:
                self._html += words if self._is_optional else capitalised(words)
            else:
                self._add_sentence(self._accepted(words) if own is None and not has_stats else words)
            if instructions[-1].reminders and not self._is_conditional:
                self._fork_at = len(self._html)

    def _add_clause(self, words: str, is_first: bool) -> None:
        if not bare(self._html).strip():
            self._html += words if self._block.guard else capitalised(words)
        elif is_first:
            self._add_sentence(self._accepted(words))
        else:
            self._html += words

    def _add_sentence(self, words: str) -> None:
        head, tags = _cut_opening_tags(self._html)
        self._html = f"{with_stop(head).rstrip()} {tags}{capitalised(words)}"

    def _accepted(self, words: str) -> str:
        """The first instruction after "You may…" says that it depends on the reader."""
        if not self._is_optional:
            return words
        self._is_optional = False
        return self._voice.after(self._voice.say("if_accepted"), self._voice.continued(words, is_ours=True))

    def _follows_fork(self, at: int) -> bool:
        return self._fork_at >= 0 and not bare(self._html[self._fork_at : at]).strip(" .")

    def _link(self, link: Link, after: Sequence[Inline]) -> None:
        voice, self._is_run_on = self._voice, False
        shared = [each for each in self._late if each not in self._owners]
        own = [each for each in self._late if self._owners.get(each) is link]
        self._late = [each for each in self._late if each not in shared and each not in own]
        if self._has_rival and shared:
            self._insert(self._sentence_start(), self._instructions(shared))
        late = self._instructions(own if self._has_rival else shared)
        # They cannot go before the sentence if they are only for this link, or come after a rule within it.
        stay = bool(late) and (self._has_rival or self._last_rule_ends > self._sentence_start())
        if link.words:
            self._named_link(link, after, late, stay)
            return
        html, start = self._html, self._sentence_start()
        lead_in = voice.lead_in(html)
        phrase = "" if lead_in is None else html[lead_in:]
        is_order = bool(phrase) and phrase.split()[0].lower() not in voice.table["participles"]
        opens = is_order and not bare(html[start:lead_in]).strip()
        stands_alone = opens and len(self._ways) == 1 and not re.match(r"[\w,(]", _words(after))
        if self._is_postponed and is_order:
            words = leading_to(voice, late, voice.say("read_beneath"))
            self._html = html[:lead_in] + (capitalised(words) if phrase[0].isupper() else words)
            return
        aside = ""
        if late and is_order and (stands_alone or self._is_only_way or stay):
            words = leading_to(voice, late, voice.continued(phrase, is_ours=True))
            words = self._accepted(words) if opens and start else words
            self._html = html[:lead_in] + (capitalised(words) if phrase[0].isupper() else words)
        elif stay:
            aside = f" ({voice.say('before_going', clause=in_passing(voice, late))})"
        elif late:
            self._insert(start, late)
        elif stands_alone and self._follows_fork(start):
            words = voice.after(voice.say("otherwise"), voice.continued(phrase, is_ours=True))
            self._html = html[:lead_in] + capitalised(words)
        self._html = voice.before_number(self._html) + voice.number(self._paper.target(link)) + aside

    def _sentence_start(self) -> int:
        """Where the sentence begins that a link's number is about to join."""
        lead_in = self._voice.lead_in(self._html)
        return sentence_start(self._html, len(self._html) if lead_in is None else lead_in)

    def _named_link(self, link: Link, after: Sequence[Inline], late: list[Instruction], stay: bool) -> None:
        voice, turn = self._voice, self._voice.turn_to(self._paper.target(link))
        turn = voice.say("read_beneath") if self._is_postponed else turn
        is_deferred = link is not self._block.inlines[-1] and not after and self._said(link)
        words = "" if is_deferred else self._paper.inlines(link.words)
        if is_deferred:
            self._html = re.sub(r"\.((?:</\w+>)*)\s*$", r"\1", self._html).rstrip()
        start = sentence_start(self._html, len(self._html))
        is_sentence = is_deferred or not bare(self._html[start:]).strip()
        rest = _words(after)
        ends = not rest or rest[0] in ".!" or (ends_sentence(words) and rest[0].isupper())
        if late and not stay and not (ends and (self._is_only_way or is_deferred)):
            is_first = not bare(self._html).strip() and self._block.guard is not None
            self._insert(start, late)
            words, late = capitalised(words) if is_sentence and not is_first else words, []
        turn = leading_to(voice, late, turn) if late else turn
        if not (ends and (is_sentence or self._is_only_way)):
            self._html += f"{words} ({turn})"
            return
        condition = self._condition if is_sentence and start == 0 and self._is_only_way else ""
        self._has_condition = bool(condition)
        if ends_sentence(words or self._html):
            self._html += f"{words} " + capitalised(voice.after(condition, turn) if condition else turn)
        else:
            words = voice.say("choice_when", choice=words, condition=condition) if condition else words
            self._html += voice.say("choice", choice=words, turn=turn)

    def _said(self, link: Link) -> bool:
        """Whether the link's words were written ahead of it."""
        rest = self._block.inlines[self._block.inlines.index(link) + 1 :]
        return any(isinstance(each, Text) and each.text.strip() for each in rest)

    def _insert(self, at: int, instructions: list[Instruction]) -> None:
        """Puts the instructions before the sentence that starts at `at`."""
        voice, head, tail = self._voice, self._html[:at], self._html[at:]
        is_statement = voice.starts_with(bare(tail).strip(), "subjects")
        if self._is_optional and not bare(head).strip() and voice.table["may"] != voice.table["may_command"]:
            # A command cannot come between "you may" and its infinitive.
            self._afterword = voice.say("before_going", clause=in_full(voice, instructions, bracketed=True))
        elif self._block.guard and not bare(head).strip() and not is_statement:
            self._html = head + leading_to(voice, instructions, "") + voice.continued(tail)
        elif words := in_full(voice, instructions, self._is_conditional):
            self._html = f"{head}{capitalised(self._accepted(words))} {capitalised(tail)}"


def _words(inlines: Sequence[Inline]) -> str:
    return plain_text(tuple(each for each in inlines if not isinstance(each, Mark))).strip()


def _cut_opening_tags(html: str) -> tuple[str, str]:
    found = re.search(r"(?:<(?:em|strong|s)>)*$", html)
    assert found
    return html[: found.start()], found[0]


def _has_figures(words: str, stats: Sequence[str]) -> bool:
    """Whether the author's words are themselves the stat block."""
    figures = re.findall(r"\d+", bare(" ".join(stats[1:])))
    return bool(figures) and re.findall(r"\d+", words)[-len(figures) :] == figures
