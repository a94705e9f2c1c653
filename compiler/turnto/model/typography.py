"""Words as they are typed, and as they are printed and counted."""

import re

# The letters of Chinese and Japanese, which put no space between words.
UNSPACED = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af"
# One of them, or of their stops.
WIDE = f"[{UNSPACED}\u3001-\u303f\uff01-\uff60]"

_SIGNS = {"...": "…", "---": "—", "--": "–"}
_TYPED = re.compile(r"(?<!\.)\.\.\.(?!\.)|(?<!-)---?(?!-)")
# Such wide ranges are slow to compile, so these wait until they are used.
_UNSPACED_BREAK = rf"(?<={WIDE})\n(?={WIDE}|[“‘])|(?<={WIDE}[”’])\n(?={WIDE})"
_WORD = rf"[{UNSPACED}]|[^\s{UNSPACED}]+"


def with_dashes(text: str) -> str:
    """And with ellipses."""
    return _TYPED.sub(lambda found: _SIGNS[found[0]], text) if "..." in text or "--" in text else text


def may_be_wide(text: str) -> bool:
    return not text.isascii() and max(text) > "\u3000"


def without_needless_breaks(text: str) -> str:
    """Where a line of Chinese or Japanese ends is no place for a space."""
    return re.sub(_UNSPACED_BREAK, "", text) if "\n" in text and may_be_wide(text) else text


def count_words(text: str) -> int:
    """As in a word processor, each Chinese or Japanese character is one."""
    return sum(any(map(str.isalnum, word)) for word in re.findall(_WORD, text))
