import re
from dataclasses import replace

import pytest
from markupsafe import Markup

from support.books import ROOT, job_for
from support.printed import Printed
from turnto.editions.print.plates import lift_plates
from turnto.wording.whole_book import book_view


def letters(text):
    return re.sub(r"[\W_]", "", text).casefold()


@pytest.mark.parametrize("edition", ["screen", "letter"])
def test_the_bundled_book_prints_every_paragraph_whole_with_nothing_to_report(tmp_path, edition):
    printed = Printed(replace(job_for(ROOT / "book", tmp_path), edition=edition))
    assert printed.findings == ()
    paragraphs = lift_plates(book_view(printed.job, str))[0].paragraphs
    expected = "".join(f"{each.number}{each.title}{Markup(each.html).striptags()}" for each in paragraphs)
    pages = [page for page in printed.pages if page.head[:1].isdigit()]
    assert letters("".join(page.body for page in pages)) == letters(expected)
