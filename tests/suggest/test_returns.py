"""Where play begins, and paragraphs that the reader notes to be sent to later."""

from support.books import compile_text
from support.plays import Play
from support.suggesting import book_with, suggestions_for, written

ERRAND = """\
## 1

Make a note of the number 4, and turn to 2.

## 2

If you are a poet, you sigh. Turn to the paragraph that you noted earlier.

## 3

THE END

## 4

The road is long. Note the number of this paragraph. Turn to 2, or give up (turn to 3).
"""


def test_a_noted_paragraph_is_turned_to():
    book = written(ERRAND)
    assert "[Make a note of the number 4]{noted_paragraph = [[4]]}" in book
    assert "[Note the number of this paragraph]{noted_paragraph = here}" in book
    assert "you sigh. [Turn to the paragraph that you noted earlier]{turn_to(noted_paragraph)}." in book
    assert written(book) == book


def test_a_number_that_nothing_sends_the_reader_to_is_no_bookmark():
    assert not suggestions_for(book_with("Make a note of the number 4, and turn to 2."))


def test_play_begins_where_the_introduction_says():
    book = "Go to paragraph 3 to pick a trade.\n\n## 1\n\nYou find 2 Gold Pieces. Turn to 2.\n\n"
    book += "## 2\n\nTHE END\n\n## 3\n\nTurn to 1, or turn to 2.\n"
    assert Play(compile_text(written(book))).at == "3"
    assert "at_start" not in written(book.replace("paragraph 3", "paragraph 2"))
