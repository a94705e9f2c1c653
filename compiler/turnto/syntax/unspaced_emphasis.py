"""Bold and italics in Chinese and Japanese.

Markdown ends them after a stop only if a space follows, and these languages have none.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from turnto.model.typography import WIDE, may_be_wide


def read_unspaced_emphasis(parser: MarkdownIt) -> None:
    parser.inline.ruler2.before("balance_pairs", "turnto_unspaced", _free_asterisks)


def _free_asterisks(state: StateInline) -> None:
    if "*" not in state.src or not may_be_wide(state.src):
        return
    nested = (each for meta in state.tokens_meta if meta for each in meta["delimiters"])
    for each in (*state.delimiters, *nested):
        if each.marker == ord("*") and each.length <= 3:
            before = _nearest(state.tokens[max(each.token - 3, 0) : each.token][::-1])[-1:]
            after = _nearest(state.tokens[each.token + 1 : each.token + 4])[:1]
            if re.search(WIDE, before + after):
                each.open, each.close = each.open or bool(after.strip()), each.close or bool(before.strip())


def _nearest(tokens: list[Token]) -> str:
    """Each asterisk of a run is a token."""
    return next((each.content for each in tokens if each.content != "*"), "")
