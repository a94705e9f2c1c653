"""A paragraph's text in a small fixed book, and how each edition words it."""

import re
from html import unescape

from support.books import project_for
from turnto.graph.numbering import assign_numbers
from turnto.wording.whole_book import book_view, screen_text

RULES = '''```rules
gold = number("Gold", start=2, max=20)
life = number("Life", start=9)
luck = number("Luck", start=9, min=2, max=12)
key = item("Brass Key")
lamp = item("Miner's <Lamp>")
sworn = flag("Sworn")
time = clock("Time Boxes", boxes=3, then=[[4]], singular="Time Box")
when(life <= 0, then=[[13]], final=True)

def lucky():
    """Test your Luck.

    yes: you are lucky
    no: you are unlucky
    """
    passed = roll("2d6") <= luck
    luck -= 1
    return passed

def fight(name, skill):
    """Fight it.

    stats: {name}; SKILL {skill}
    """
    life -= roll("1d6")
```
'''
ENDINGS = "".join(f"\n## {number}\n\nTHE END\n" for number in (2, 3, 4, 7, 13))


def book_with(text):
    return f"{RULES}\n## 1\n\n{text}\n{ENDINGS}"


def editions(book):
    """The printed view and the screen's text; None if the book has errors."""
    project = project_for(book)
    if any(finding.severity == "error" for finding in project.findings):
        return None
    job = project.job(assign_numbers(project.compiled, {}))
    return book_view(job, str), screen_text(job, str)


def plain(html):
    """A line for each block. What a guard governs beneath its own block is set in."""
    lines, depth = [], 0
    for piece in re.split(r"(<div[^>]*>|</div>)|</(?:p|li|tr)>", str(html).replace("</td>", " | ")):
        if piece and piece.startswith(("<div", "</div")):
            depth += -1 if piece == "</div>" else 1
        elif words := unescape(re.sub("<[^>]*>", "", (piece or "").replace("</th>", " | "))).strip(" |"):
            lines.append("    " * depth + words.replace("\xa0", " "))
    return lines


def worded(text):
    """The lines on paper, and those on screen: the text of every branch, then the buttons in brackets."""
    view, screen = editions(book_with(text))
    shown = [line for html in screen.blocks.values() for line in plain(html)]
    buttons = [f"[{plain(each.label)[0]}]" for each in screen.choices.values()]
    return plain(view.paragraphs[0].html), shown + ([" ".join(buttons)] if buttons else [])
