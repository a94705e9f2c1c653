"""Items that are found and taken."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from turnto.suggest.names import Name, is_portable, mention_at, name_of
from turnto.suggest.objects import UNSURE, Meant, object_of
from turnto.suggest.passage import Passage
from turnto.suggest.patterns import Match, either, part
from turnto.suggest.sentences import LINK, Sentence
from turnto.suggest.sights import Sight, is_listed_thing, sights_below, sights_in

HANDLED = "it may only be handled, and not kept"
_NOT_TAKEN = "it is found, but the book does not say that it is taken"


class Evidence(Enum):
    TOLD = auto()  # "Add it to your sheet."
    FOUND = auto()  # "You find a key", where the book asks for a key
    SHOWN = auto()  # "A key lies on the table", and nowhere else is one to be had
    SEEN = auto()  # "The door needs a key."


@dataclass
class Taking:
    """It `is_familiar` if it says "the key", of a key that the paragraph has not described."""

    passage: Passage
    sentence: Sentence
    words: tuple[int, int]
    names: list[Name]
    evidence: Evidence
    is_optional: bool = False
    is_familiar: bool = False
    doubt: str = ""


def all_takings(passages: Iterable[Passage]) -> list[Taking]:
    """What one paragraph plainly gives is an item in the others too, whatever its name."""
    found = {each.paragraph.id: (each, _takings_in(each)) for each in passages}
    nouns = set()
    for taking in (each for _, takings in found.values() for each in takings):
        things, patterns = taking.passage.things, taking.passage.patterns
        for name in taking.names if taking.evidence is Evidence.TOLD and not taking.doubt else ():
            if not (is_portable(name, patterns) or things.is_known(name)):
                things.told.setdefault(name.noun, []).append(name)
                nouns.add(name.noun)
    named = re.compile(either(nouns), re.I)
    return [
        each
        for passage, takings in found.values()
        for each in (
            _takings_in(passage) if any(named.search(it.text) for it in passage.sentences) else takings
        )
    ]


def _takings_in(passage: Passage) -> list[Taking]:
    """The words "Note it on your sheet as the Moon Token" name the one thing that is taken."""
    patterns, takings = passage.patterns, list(_takings(passage))
    # "Note it on your sheet" outweighs an earlier "you take it", which may be only story.
    sure = [name for each in takings if not each.doubt for name in each.names]
    takings = [each for each in takings if not (each.doubt and all(_is_among(it, sure) for it in each.names))]
    said = (each for sentence in passage.sentences for each in patterns.all("recorded_as", sentence.text))
    mention = next(filter(None, (mention_at(each.string, each.end(), patterns) for each in said)), None)
    told = [each for each in takings if each.evidence is Evidence.TOLD]
    if mention and mention.name.is_capitalised and [len(each.names) for each in told] == [1]:
        return [replace(told[0], names=[mention.name], is_familiar=False, doubt="")]
    return takings


def _takings(passage: Passage) -> Iterator[Taking]:
    patterns = passage.patterns
    # What "it" and "them" can mean.
    seen: dict[Name, Sight] = {}
    taken, doubted = list[Name](), list[Name]()
    for sentence in passage.sentences:
        text, start = sentence.text, _past_question(passage, sentence)
        met, is_named = (
            sights_in(
                passage, sentence, 0 if patterns.search("if_chosen", text) and start < len(text) else start
            ),
            False,
        )
        taken += (
            name_of(each["name"], patterns)
            for each in patterns.all("left_behind", text)
            if not sentence.links
        )
        for verb in patterns.all("taking", text, start):
            seen |= {each.mention.name: each for each in met if each.mention.end <= verb.start()}
            is_pronoun = any(patterns.match(key, text, verb.end()) for key in ("it", "them"))
            # In "keep the gold (note it down)", the pronoun adds nothing.
            if not passage.is_told(sentence, verb.start()) or (is_pronoun and is_named):
                continue
            if not part(verb, "writing") and patterns.search("another_doer", text[: verb.start()]):
                continue
            # In "keep this sword, and mark the Captain's Sword", the later words are the name.
            if not part(verb, "writing") and _is_named_again(passage, text, verb, is_pronoun):
                continue
            is_named |= bool(patterns.match("thing", text, verb.end())) and not is_pronoun
            if is_pronoun and patterns.search("listed_below", text, verb.end()):
                seen = {each.mention.name: each for each in sights_below(passage, sentence)} or seen
            if taking := _taking(passage, sentence, verb, seen):
                others = [*taken, *doubted] if taking.doubt else taken
                taking.names = [each for each in taking.names if not _is_among(each, others)]
                doubted += taking.names if taking.doubt else []
                taken += [] if taking.doubt else taking.names
                yield from _where_found(taking, seen)
        # After a list of finds, "Make the necessary changes to your sheet".
        told = patterns.search("adjusting", text)
        listed = [
            name
            for name, each in seen.items()
            if told and is_listed_thing(passage, each.sentence) and not _is_among(name, taken)
        ]
        if told and listed:
            taken += listed
            is_sold = patterns.search("buying", text) or any(
                patterns.search("may_buy", each.text) for each in passage.sentences
            )
            doubt = "they seem to have a price" if is_sold else ""
            yield Taking(passage, sentence, told.span(), listed, Evidence.TOLD, is_optional=True, doubt=doubt)
        seen |= {each.mention.name: each for each in met if each.mention.name not in seen}
        # "There is time to snatch only one of the two."
        limit = patterns.search("just_one", text)
        found = [name for name, each in seen.items() if limit and each.cue and not _is_among(name, taken)]
        if limit and found[1:] and not passage.paragraph.links[1:]:
            taken += found
            yield Taking(passage, sentence, limit.span(), found, Evidence.TOLD, is_optional=True)
    taken += doubted
    for name, sight in seen.items():
        is_wanted = name.telling and passage.things.is_asked_in_full(name)
        is_item = is_portable(name, patterns) or name.is_capitalised or sight.cue or is_wanted
        if is_item and not _is_among(name, taken) and _has_a_use(passage, sight):
            taken.append(name)
            words = sight.mention.start, sight.mention.end
            yield Taking(passage, sight.sentence, words, [name], Evidence.FOUND, True)
        elif is_item and passage.things.is_asked(name) and not _is_among(name, taken):
            taken.append(name)
            words = sight.mention.start, sight.mention.end
            yield Taking(
                passage,
                sight.sentence,
                words,
                [name],
                _evidence(passage, sight),
                is_listed_thing(passage, sight.sentence),
            )
        elif not _is_among(name, taken) and _is_gift(passage, sight):
            taken.append(name)
            words = sight.mention.start, sight.mention.end
            # Capitals are how a book marks what goes on the sheet.
            if name.is_capitalised:
                yield Taking(passage, sight.sentence, words, [name], Evidence.FOUND, True)
            else:
                yield Taking(passage, sight.sentence, words, [name], Evidence.SEEN, True, doubt=_NOT_TAKEN)


def _has_a_use(passage: Passage, sight: Sight) -> bool:
    """Of the words "a pair of gloves, which add 1 to your Attack Strength". Nobody is told so in vain."""
    patterns, text = passage.patterns, sight.sentence.text
    said = patterns.match("with_a_use", text, sight.mention.end)
    is_for_later = said and any(
        patterns.search(key, text, said.end()) for key in ("while_carried", "later_use")
    )
    is_open = (
        sight.sentence.links
        or patterns.search("two_stats", text)
        or patterns.search("price" if sight.cue else "price_named", text)
        or _is_conditional(passage, sight.sentence)
    )
    return bool(is_for_later and not is_open and not _is_choice(passage, sight.sentence, sight.mention.name))


def _is_gift(passage: Passage, sight: Sight) -> bool:
    """Whether the reader plainly finds it or is handed it, though no question about it follows."""
    patterns, name, text = passage.patterns, sight.mention.name, sight.sentence.text
    is_own = sight.cue and (
        sight.cue.re in patterns.each("giving")
        or patterns.search("own_finding", text)
        or is_listed_thing(passage, sight.sentence)
        or patterns.is_whole("remedy", name.noun)
    )
    is_open = (
        sight.sentence.links
        or patterns.search("any_condition", text, _past_question(passage, sight.sentence))
        or patterns.search("tasting", text)
        or _is_conditional(passage, sight.sentence)
        or _is_choice(passage, sight.sentence, name)
    )
    is_new = name.is_capitalised or not patterns.is_whole("old_article", sight.mention.article)
    is_handed = sight.cue and sight.cue.re in patterns.each("giving") and name.is_capitalised
    return bool(is_own and is_new and (is_portable(name, patterns) or is_handed) and not is_open)


def _is_named_again(passage: Passage, text: str, verb: Match, is_pronoun: bool) -> bool:
    verbs = (verb, *passage.patterns.all("taking", text, verb.end()))
    first, *later = (mention_at(text, each.end(), passage.patterns) for each in verbs)
    if is_pronoun:
        return any(
            each and each.name.is_capitalised and part(one, "writing")
            for one, each in zip(verbs[1:], later, strict=True)
        )
    is_kept = first is not None and bool(part(verb, "keeping"))
    return is_kept and any(each and first and each.name.noun == first.name.noun for each in later)


def _is_among(name: Name, others: list[Name]) -> bool:
    return any(each.is_same(name) or each.is_vaguer(name) or name.is_vaguer(each) for each in others)


def _evidence(passage: Passage, sight: Sight) -> Evidence:
    patterns, text, mention = passage.patterns, sight.sentence.text, sight.mention
    if not passage.things.is_asked_exactly(mention.name):
        return Evidence.SEEN
    is_open = sight.sentence.links or _is_choice(passage, sight.sentence, mention.name)
    is_mine = patterns.is_whole("owned", mention.article) or patterns.is_whole("old_article", mention.article)
    # In "he wipes the blood from his knife", it stays his.
    if patterns.match("still_anothers", text, max(text.rfind(" ", 0, max(mention.start - 1, 0)), 0)):
        return Evidence.SEEN
    if patterns.search("acquiring", text) and not (is_open or is_mine or patterns.search("unreal", text)):
        return Evidence.FOUND if passage.things.is_asked_in_full(mention.name) else Evidence.SEEN
    if is_open or (patterns.is_whole("old_article", mention.article) and not _is_come_upon(passage, sight)):
        return Evidence.SEEN
    if _is_found(passage, sight):
        return Evidence.FOUND
    is_shown = (
        sight.cue
        or patterns.search("showing", text[: mention.start])
        or patterns.match("lying", text, mention.end)
    )
    is_telling = is_portable(mention.name, patterns) and passage.things.is_asked_in_full(mention.name)
    # "A gold ring", where the book asks for just that.
    is_there = (mention.name.telling or mention.name.is_capitalised) and not any(
        patterns.search(key, text[: mention.start]) for key in ("not_there", "any_condition")
    )
    return Evidence.SHOWN if (is_shown or is_there) and is_telling else Evidence.SEEN


def _is_come_upon(passage: Passage, sight: Sight) -> bool:
    """Of the words "You have found the Moon Sword", of which the reader may have heard."""
    if sight.cue and sight.cue.re in passage.patterns.each("giving"):
        return not passage.patterns.is_whole("owned", sight.mention.article)
    is_new = sight.cue and passage.patterns.match("coming_upon", sight.cue[0])
    if passage.patterns.search("swallowing", sight.sentence.text, sight.mention.end):
        return False
    return bool(is_new and sight.mention.name.words != sight.mention.name.words.lower()) and _is_found(
        passage, sight
    )


def _is_found(passage: Passage, sight: Sight) -> bool:
    patterns, cue = passage.patterns, sight.cue
    return bool(
        cue and (cue.re in patterns.each("giving") or patterns.search("own_finding", sight.sentence.text))
    )


def _where_found(taking: Taking, seen: dict[Name, Sight]) -> Iterator[Taking]:
    """ "Take what you like" gives what only a lucky reader found to that reader alone."""
    for name in list(taking.names):
        sight = seen.get(name)
        if (
            sight
            and sight.sentence is not taking.sentence
            and _is_conditional(taking.passage, sight.sentence)
        ):
            taking.names.remove(name)
            yield replace(
                taking, sentence=sight.sentence, words=(sight.mention.start, sight.mention.end), names=[name]
            )
    yield from [taking] if taking.names else []


def _is_conditional(passage: Passage, sentence: Sentence) -> bool:
    return bool(passage.patterns.search("branch_opening", sentence.text)) and not passage.patterns.search(
        "if_won", sentence.text
    )


def _past_question(passage: Passage, sentence: Sentence) -> int:
    """What a condition or a choice names is not thereby taken."""
    patterns, text = passage.patterns, sentence.text
    opening = patterns.past_opening(text)
    if (
        text.endswith("?")
        or patterns.search("asks_holding", text)
        or (sentence.links and patterns.search("question_opening", text))
    ):
        return len(text)
    is_condition = patterns.match("any_condition", text, opening)
    ends = (patterns.match("if_won", text, opening, after) for after in ("<condition_end>", ""))
    if is_condition and (won := next(filter(None, ends), None)):
        return won.end()
    if is_condition and (sentence.links or not patterns.search("if_chosen", text)):
        is_list = sentence.links and patterns.search("if_holding", text)
        return (text.partition(LINK)[0].rfind(",") if is_list else text.find(",")) + 1 or len(text)
    return 0


def _taking(passage: Passage, sentence: Sentence, verb: Match, seen: dict[Name, Sight]) -> Taking | None:
    patterns, text = passage.patterns, sentence.text
    clause = text[:end] if (end := text.find(";", verb.end())) > 0 else text
    is_optional = bool(patterns.search("optional", clause) or patterns.search("if_chosen", clause))
    meant = object_of(passage, sentence, verb, seen, is_optional)
    is_titled = patterns.match("writing_down", verb[0]) and all(
        each.is_capitalised and is_portable(each, patterns) for each in meant.names
    )
    if not (part(verb, "writing") and (is_titled or patterns.match("onto_sheet", text, meant.end))):
        meant = _carried_off(passage, sentence, verb, seen, meant, is_optional)
    # In "Take 5 Gold Pieces and a rope", the money has a rule of its own.
    goods = list(patterns.all("found_goods", text[: meant.end], verb.end()))
    joint = patterns.match("next_thing", text[: meant.end], goods[-1].end()) if goods else None
    words = joint.end() if joint else verb.start(), goods[0].start() - 1 if goods and not joint else meant.end
    taking = Taking(
        passage, sentence, words, meant.names, Evidence.TOLD, is_optional, meant.is_familiar, meant.doubt
    )
    return taking if meant.names else None


def _carried_off(
    passage: Passage,
    sentence: Sentence,
    verb: Match,
    seen: dict[Name, Sight],
    meant: Meant,
    is_optional: bool,
) -> Meant:
    """With no word of the sheet, a verb such as "take" may be only story."""
    patterns, things, text, end = passage.patterns, passage.things, sentence.text, meant.end
    is_stowed = patterns.is_whole("stowing", verb[0].split()[0]) and patterns.match("into_bag", text, end)
    is_noted = patterns.match("then_noted", text, end)
    is_verb = part(verb, "keeping") or part(verb, "grasping")
    is_choice = sentence.links and is_optional and passage.paragraph.links[1:]
    is_story = not is_verb or patterns.match("taken_elsewhere", text, end) or is_choice
    if (is_story and not is_stowed) or patterns.search(
        "elsewhen", text[: verb.start()], max(verb.start() - 40, 0)
    ):
        return replace(meant, names=[])
    names = [
        each
        for each in meant.names
        if things.is_known(each) or is_portable(each, patterns) or each.is_capitalised
    ]
    # "Take it", of what the story has just brought in.
    is_new = not meant.doubt and all(each in seen for each in meant.names)
    is_ordered = is_new and patterns.match("taking_it", text, verb.start()) and not sentence.links[1:]
    if (not names and is_noted) or (is_ordered and (names or verb.start() == 0)):
        return meant
    if not names and patterns.match("as_you_like", text, end):
        earlier = " ".join(each.text for each in passage.before(sentence)).lower()
        is_described = all(each.noun in earlier for each in meant.names) and not sentence.links
        return meant if is_described else replace(meant, doubt=UNSURE)
    # "If you take this potion first" may be about drinking it.
    if (
        meant.is_familiar
        and not (is_stowed or is_noted)
        and patterns.match("demonstrative", text, verb.end())
    ):
        names = [each for each in names if each.is_capitalised or each.telling or things.is_known(each)]
    if is_stowed or is_optional or is_noted or part(verb, "keeping") or patterns.match("with_you", text, end):
        return replace(meant, names=names)
    names = [
        each
        for each in names
        if things.is_asked(each)
        or (each in seen and seen[each].cue)
        or (each.is_capitalised and is_portable(each, patterns) and not sentence.links)
    ]
    is_handled = not patterns.search("kept_after", text, end) and (
        patterns.search("used_after", text, end)
        or not any(each in seen or each.is_capitalised for each in names)
    )
    doubt = HANDLED if is_handled else meant.doubt
    is_drunk = meant.is_familiar and any(patterns.is_whole("remedy", each.noun) for each in names)
    is_drunk &= not all(each.is_capitalised for each in names)
    return replace(meant, names=names, doubt="it may be drunk, and not kept" if is_drunk else doubt)


def _is_choice(passage: Passage, sentence: Sentence, name: Name) -> bool:
    """Whether what follows leaves it open that the thing is taken."""
    later = passage.after(sentence)
    ways = [each.text.partition(LINK)[0].lower() for each in later if each.links or each.text.endswith("?")]
    return any(name.noun in each or passage.patterns.search("choosing_goods", each) for each in ways) or any(
        passage.patterns.search("leaving", each.text) for each in later
    )
