"""Codewords that are noted and crossed off, and boxes that are ticked."""

from dataclasses import replace

from turnto.suggest.passage import Passage
from turnto.suggest.patterns import Match
from turnto.suggest.sentences import Sentence
from turnto.suggest.things import Thing

TICK = "tick_here()"


def _note(passage: Passage, sentence: Sentence, found: Match, thing: Thing, is_noted: bool) -> None:
    thing.is_surely_given |= is_noted
    words = found.span("word") if found.re in passage.patterns.each("another_codeword") else found.span()
    reason = f"The reader {'notes' if is_noted else 'crosses off'} the {thing.name.words}."
    step = passage.step(
        sentence, words, "take" if is_noted else "drop", reason, f"{thing.variable} = {is_noted}"
    )
    passage.steps.append(replace(step, doubt=passage.proviso(sentence, found.start())))


def read_codewords(passage: Passage) -> None:
    """A fact that the reader is told to note is a codeword too."""
    for sentence in passage.sentences:
        for key in ("noting", "unmarking", "marking"):
            for found in passage.patterns.all(key, sentence.text):
                is_swap = key == "marking" and passage.patterns.is_whole("with", found["verb"])
                if (is_swap or passage.is_told(sentence, found.start())) and passage.claim(
                    sentence, *found.span()
                ):
                    thing = (
                        passage.things.noted(found["fact"])
                        if key == "noting"
                        else passage.things.codeword(found["word"])
                    )
                    _note(passage, sentence, found, thing, key != "unmarking")
                    # "Write down the codewords Heron and Viper."
                    while (
                        more := passage.patterns.match("another_codeword", sentence.text, found.end())
                    ) and (
                        passage.patterns.search("codewords", sentence.text)
                        and passage.claim(sentence, *more.span("word"))
                    ):
                        found = more
                        _note(
                            passage,
                            sentence,
                            found,
                            passage.things.codeword(found["word"]),
                            key != "unmarking",
                        )
        _read_pronoun(passage, sentence)


def read_box_ticks(passage: Passage) -> None:
    """Only where the paragraph asks about its box."""
    patterns, sentences = passage.patterns, passage.sentences
    if any(patterns.search(key, each.text) for each in sentences for key in ("if_ticked", "if_unticked")):
        for sentence in sentences:
            if (found := patterns.search("ticking_it", sentence.text)) and passage.obeys(sentence, found):
                passage.steps.append(passage.step(sentence, found.span(), "tick", "The box is ticked.", TICK))


def _read_pronoun(passage: Passage, sentence: Sentence) -> None:
    """The words "If you have the codeword HERON, delete it"."""
    patterns = passage.patterns
    unmarking = patterns.search("unmarking_it", sentence.text)
    if not (found := unmarking or patterns.search("marking_it", sentence.text)):
        return
    # "If you have the codeword HERON, turn to 5. Otherwise, note it now."
    earlier = [] if unmarking else [each.text for each in passage.before(sentence)[-1:]]
    named = list(patterns.all("codeword", sentence.text[: found.start()]))[-1:] or [
        each for text in earlier for each in patterns.all("codeword", text)
    ]
    is_own = unmarking or patterns.search("branch_opening", sentence.text)
    if len(named) == 1 and is_own and passage.obeys(sentence, found):
        _note(passage, sentence, found, passage.things.codeword(named[0]["word"]), not unmarking)
