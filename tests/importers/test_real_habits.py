"""Habits of finished books that a tidy sample lacks."""

import pytest

from support import word_files as w
from support.books import links_of, project_for, report_for, write_files
from support.word_files import docx, p, r


def saved(tmp_path, name, content):
    return write_files(tmp_path, {name: content}) / name


def markdown(book):
    return project_for(book).imported.source.text


def codes_of(book):
    return [each.code for each in report_for(book).findings]


def corridor(count):
    step = "The passage runs on between wet walls, and the lamp shows you very little of\nwhat lies ahead."
    return [*(f"{n}\n{step} Turn to {n + 1}." for n in range(1, count)), f"{count}\nTHE END"]


@pytest.mark.parametrize("footer", ["\n" + " " * 80 + "N\n", "\n\n\n\n   N\n\n"])
def test_page_numbers_that_only_their_layout_sets_apart(footer, tmp_path):
    pages = iter([2, 3, 5, 6, 7])
    text = "".join(
        f"{each}\n\n" + (footer.replace("N", str(next(pages))) if at in (0, 1, 6, 8, 15) else "")
        for at, each in enumerate(corridor(18))
    )
    book = saved(tmp_path, "a.txt", text)
    assert markdown(book) == markdown(saved(tmp_path / "clean", "a.txt", "\n\n".join(corridor(18))))
    assert [each.markdown for each in project_for(book).imported.manuscript.dropped] == list("23567")


@pytest.mark.parametrize(
    ("top", "expected"),
    [
        ("The Weir        By A. Writer", ("The Weir", "", "A. Writer")),
        ("Death by Water", ("Death by Water", "", "")),
        ("The Weir\n\nA short gamebook by A. Writer", ("The Weir", "A short gamebook", "A. Writer")),
        ("THE WEIR by A. Writer", ("THE WEIR", "", "A. Writer")),
        ("THE WEIR\nA SHORT GAMEBOOK\nby\nA. WRITER", ("THE WEIR", "A SHORT GAMEBOOK", "A. WRITER")),
        (
            "The Riverside Club presents\n\nUnder the\n  Weir\n  By\n  A. Writer",
            ("Under the Weir", "", "A. Writer"),
        ),
        ("Le Barrage\n\npar A. Writer", ("Le Barrage", "", "A. Writer")),
    ],
)
def test_a_title_page(top, expected, tmp_path):
    book = saved(tmp_path, "a.txt", "\n\n".join([top, *corridor(3)]))
    settings = project_for(book).compiled.book.settings
    assert (settings.title, settings.subtitle, settings.author) == expected


def test_links_give_away_the_language(tmp_path):
    book = saved(tmp_path, "a.txt", "1\nIl pleut. Rendez-vous au 2.\n\n2\nFIN\n")
    assert project_for(book).compiled.book.settings.lang == "fr"


def test_a_grave_accent_opens_a_quotation(tmp_path):
    text = markdown(saved(tmp_path, "a.txt", "1\n`I can't,' he says. Type `go`. Turn to 2.\n\n2\nTHE END\n"))
    assert "‘I can't,' he says. Type \\`go\\`." in text


def test_hints_ask_for_no_markup(tmp_path):
    book = saved(tmp_path, "a.txt", "1\nTurn to 2, or turn to 987.\n\n2\nIt rains.\n")
    assert [each.hint for each in project_for(book).placed(report_for(book).findings)] == [
        "correct the number, or write paragraph 987.",
        "add a link, or the words THE END if the story stops here.",
    ]


def test_too_many_numbers(tmp_path):
    book = saved(tmp_path, "a.txt", "".join(f"{number}\n" for number in range(60_000)))
    assert codes_of(book) == ["too-big"]


def test_a_raised_digit_in_word_is_no_part_of_a_link(tmp_path):
    raised, capitals = r("1", '<w:vertAlign w:val="superscript"/>'), r("luck", "<w:smallCaps/>")
    blocks = [p("1", look=w.HEADING), p("Lose ", capitals, " and go to 2", raised, ".")]
    book = saved(tmp_path, "a.docx", docx(*blocks, p("2", look=w.HEADING), p("THE END")))
    assert "Lose LUCK and go to 2¹." in markdown(book)
    assert links_of(book) == {"1": ["2"], "2": []}


def test_the_headings_of_a_table_of_choices_are_no_choice(tmp_path):
    rows = [("Die", "Then"), ("Odd", "Turn to 2"), ("Even", "Turn to 2")]
    table = "".join("<w:tr>" + "".join(f"<w:tc>{p(cell)}</w:tc>" for cell in row) + "</w:tr>" for row in rows)
    content = docx(p("1", look=w.HEADING), f"<w:tbl>{table}</w:tbl>", p("2", look=w.HEADING), p("THE END"))
    book = saved(tmp_path, "a.docx", content)
    assert codes_of(book) == []
    assert "Die – Then\n\n- Odd – Turn to 2" in markdown(book)


@pytest.mark.parametrize(
    "last",
    [
        "[[Play again->Start]]",
        '(link: "Once more")[(restart:)]',
        '<<link "Once more">><<run Engine.restart()>><</link>>',
        '<<button "Once more">><<script>>UI.restart();<</script>><</button>>',
    ],
)
def test_a_twine_passage_that_only_offers_a_new_game_is_an_ending(last, tmp_path):
    change = "<<set $wet to true>>" if "<<" in last else "(set: $wet to true)"
    book = saved(tmp_path, "a.twee", f":: Start\n{change}[[Dive]]\n\n:: Dive\nYou sink.\n{last}\n")
    assert codes_of(book) == []
    assert "{end}" in markdown(book)


@pytest.mark.parametrize("back", ["<<return>>", '<<back "Shut it">>', "[[Shut it|previous()]]"])
def test_going_back_leads_to_each_way_in(back, tmp_path):
    story = (
        f":: Start\n<<nobr>>[[Diary]] [[Bed]]<</nobr>>\n\n:: Diary\nBlank.\n{back}\n\n:: Bed\nYou sleep.\n"
    )
    book = saved(tmp_path, "a.twee", story)
    assert (links_of(book)["diary"], codes_of(book)) == (["start"], [])
    twice = saved(tmp_path, "b.twee", story.replace("You sleep.", "[[Diary]]"))
    assert sorted(links_of(twice)["diary"]) == ["bed", "start"]


def test_twine_effects_share_one_note(tmp_path):
    story = ':: Start\n(text-colour: red)[Hot.] (font: "Serif")[Old.] (t8n: "fade")[Slow.]\n'
    assert codes_of(saved(tmp_path, "a.twee", story)) == ["not-imported"]


def test_a_project_aon_choice_with_no_target_is_a_death(tmp_path):
    fight = '<combat><enemy>Rata</enemy><enemy-attribute class="endurance">4</enemy-attribute></combat>'
    section = (
        f'<section class="numbered" id="sect1"><data>{fight}<choice>Te hundes.</choice></data></section>'
    )
    book = saved(tmp_path, "a.xml", f'<gamebook xml:lang="es">{section}</gamebook>')
    assert markdown(book).endswith("RESISTENCIA 4\n\nTe hundes.\n\n{end}\n")


def test_a_number_that_ends_a_wrapped_sentence_raises_no_doubt(tmp_path):
    text = "\n\n".join(corridor(30)).replace(
        "Turn to 21.", "\nScratched low down on the wall is the number\n7.\nTurn to 21."
    )
    assert codes_of(saved(tmp_path, "a.txt", text)) == []


def test_a_price_list_in_lower_case_keeps_its_lines(tmp_path):
    story = "The stall stands where it always has, under the dripping arch. " * 4
    text = (
        f"1\n\n{story}She sells:\n\nrope, 3 coins\nlamp oil, 2 coins\n\nTurn to 2.\n\n2\n\n{story}THE END\n"
    )
    assert "rope, 3 coins\n\nlamp oil, 2 coins" in markdown(saved(tmp_path, "a.txt", text))


def dropped(book):
    return [each.markdown for each in project_for(book).imported.manuscript.dropped]


def test_scores_that_happen_to_rise_are_no_page_numbers(tmp_path):
    parts = corridor(16)
    for at, luck in ((3, 7), (8, 8), (13, 9)):
        parts[at] = parts[at].replace(" Turn", f"\n\nSKILL {luck + 2}\nLUCK {luck}\n\nTurn")
    book = saved(tmp_path, "a.txt", "\n\n".join(parts))
    assert dropped(book) == []
    assert "SKILL 11\n\nLUCK 9" in markdown(book)


def test_a_foe_at_the_top_of_a_page_is_no_running_head(tmp_path):
    parts = corridor(13)
    parts[2::3] = [each.replace(" Turn", "\n\fEEL   SKILL 6   STAMINA 4\nTurn") for each in parts[2::3]]
    assert markdown(saved(tmp_path, "a.txt", "\n\n".join(parts))).count("\n\nEEL SKILL 6") == 4


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "\t\tSKILL\tSTAMINA\nFirst EEL\t6\t5\nSecond EEL  7  12\n",
            "|  | SKILL | STAMINA |\n| --- | --- | --- |\n| First EEL | 6 | 5 |\n| Second EEL | 7 | 12 |\n",
        ),
        (
            "Foe   Combat Skill   Wounds\n\nPike   14   20\n",
            "| Foe | Combat Skill | Wounds |\n| --- | --- | --- |\n| Pike | 14 | 20 |\n",
        ),
        (
            f"GIANT EEL{' ' * 40}SKILL 6    STAMINA 5\nPIKE{' ' * 45}Skill: 7    Stamina: 9\n",
            "GIANT EEL SKILL 6 STAMINA 5\n\nPIKE Skill: 7 Stamina: 9\n",
        ),
        (
            "EEL    SKILL 6    STAMINA 5 If\n\nyou win, rest.\n",
            "EEL SKILL 6 STAMINA 5\n\nIf you win, rest.\n",
        ),
    ],
)
def test_foes_keep_their_lines_and_tables(typed, expected, tmp_path):
    text = "\n\n".join(corridor(4)).replace(" Turn to 3", f"\n\n{typed}\nTurn to 3")
    assert f"ahead.\n\n{expected}\nTurn to 3" in markdown(saved(tmp_path, "a.txt", text))


def test_numbers_that_fell_out_of_the_text_are_put_back(tmp_path):
    parts = corridor(12)
    parts[5] += "\n\nIf you are tired, turn to 12."
    whole = markdown(saved(tmp_path / "whole", "a.txt", "\n\n".join(["NOW TURN OVER", *parts])))
    for number in (1, 2, 7, 12):
        parts[number - 1] = parts[number - 1].partition("\n")[2].replace("THE END", "You are out.\n\nTHE END")
    book = saved(tmp_path, "a.txt", "\n\n".join(["NOW TURN OVER", *parts]))
    assert markdown(book).replace("You are out.\n\n", "") == whole
    assert codes_of(book) == ["guessed"]


def test_one_missing_paragraph_is_the_authors_slip(tmp_path):
    text = "\n\n".join(corridor(12)).replace("\n7\n", "\n")
    assert "broken-link" in codes_of(saved(tmp_path, "a.txt", text))


@pytest.mark.parametrize("heading", ["{}. ", "{}\n", "{}-"])
def test_numbered_rules_before_the_story_are_front_matter(heading, tmp_path):
    steps = [f"{n}. Take a die and throw it. Write down the score.\nThen do so again." for n in range(1, 7)]
    story = [heading.format(n) + text for n, text in enumerate(["Go to 2.", "Go to 3.", "THE END"], 1)]
    book = saved(tmp_path, "a.txt", "\n\n".join(["The Weir", "2004", "RULES", *steps, "THE STORY", *story]))
    assert (links_of(book), codes_of(book)) == ({"1": ["2"], "2": ["3"], "3": []}, [])
    assert markdown(book).partition("## 1\n")[0].count("Take a die") == 6


@pytest.mark.parametrize("title", ["Appendix B: Clues", "ANNEXE 1", "Soluzione", "WHERE THINGS ARE"])
def test_what_follows_the_story_is_a_page(title, tmp_path):
    text = f"1\nTurn to 3.\n\n2\nTHE END\n\n3\nTurn to 2.\n\n{title}\n\nFor a key, turn to 1.\n\nNo more."
    book = saved(tmp_path, "a.txt", text)
    assert links_of(book) == {"1": ["3"], "2": [], "3": ["2"]}
    assert f"\n# {title}" in markdown(book)


def test_a_list_in_an_appendix_has_no_paragraphs(tmp_path):
    text = "1. Turn to 2.\n\n2. Turn to 3.\n\n3. THE END\n\nHints\n\nFor the key, turn to 1.\n\n2. Go on.\n"
    assert codes_of(saved(tmp_path, "a.txt", text)) == []


def test_a_sign_in_the_last_paragraph_is_no_page(tmp_path):
    text = (
        "1\nTurn to 3.\n\n2\nTHE END\n\n3\nIf you are wet, turn to 1.\n\nKEEP OUT\n\nYou go in. Turn to 2.\n"
    )
    assert links_of(saved(tmp_path, "a.txt", text))["3"] == ["1", "2"]


def test_words_arrow_in_text_that_has_lost_its_font(tmp_path):
    assert links_of(saved(tmp_path, "a.txt", "1\nKnock \uf0e0 2\n\n2!\nTHE END\n"))["1"] == ["2"]


def test_numbers_in_square_brackets_that_are_the_only_way_on(tmp_path):
    book = saved(tmp_path, "a.txt", "1\nRow [2] or swim [3].\n\n2\nYou drift [3].\n\n3\nTHE END\n")
    assert links_of(book) == {"1": ["2", "3"], "2": ["3"], "3": []}
    noted = saved(tmp_path, "b.txt", "\n\n".join(corridor(4)).replace("walls", "walls [3]"))
    assert links_of(noted)["1"] == ["2"]


def test_a_bare_link_may_be_wrapped(tmp_path):
    text = (
        "1\nSe remi vai al 2. Se invece preferisci attraversare a nuoto, al\n3\n\n2\nVai al 3.\n\n3\nFINE\n"
    )
    assert links_of(saved(tmp_path, "a.txt", text)) == {"1": ["2", "3"], "2": ["3"], "3": []}


def test_a_number_said_again_under_its_heading(tmp_path):
    text = "".join(
        f"Section {n}: The Weir\n\n#0{n}\n\n{words}\n\n" for n, words in ((1, "Go to 2."), (2, "THE END"))
    )
    assert "## 1. The Weir\n\nGo to 2.\n\n## 2. The Weir\n\nTHE END" in markdown(
        saved(tmp_path, "a.txt", text)
    )


def test_numbers_stuck_to_the_line_before_them(tmp_path):
    whole = (
        "\n".join(corridor(30))
        .replace("Turn to 21.", "Turn to 21")
        .replace("ahead. Turn to 9", "ahead, at 3.10\nby the clock. Turn to 9")
    )
    glued = whole.replace("\n5\n", "5\n").replace("\n6\n", "6\n").replace("\n21\n", "21\n")
    assert "Turn to 5.5\n" in glued and "Turn to 2121\n" in glued
    assert markdown(saved(tmp_path, "a.txt", glued)) == markdown(saved(tmp_path / "whole", "a.txt", whole))


def test_a_dash_that_opens_speech_is_no_bullet(tmp_path):
    speech = "- Qui va là ? dit le garde.\n\n- Un ami ! Laissez-moi passer.\n\n- Passez. Rendez-vous au"
    book = saved(tmp_path, "a.txt", f"1\n{speech} 2.\n\n2\n{speech} 3.\n\n3\nFIN\n")
    assert (codes_of(book), markdown(book).count("\n\\- ")) == ([], 6)


def test_an_option_before_the_paragraph_it_names_is_no_heading(tmp_path):
    text = "\n\n".join(corridor(5)).replace("Turn to 3.", "Turn to 4.\n(3) You wait for a while.")
    assert dropped(saved(tmp_path, "a.txt", text)) == []


def test_titles_beneath_one_in_capitals_are_its_subheadings(tmp_path):
    prose = "Roll two dice for each side, and the lower of the two totals is the one that is hurt."
    front = [f"{title}\n\n{prose}" for title in ("Foreword", "THE RULES", "Fights", "Luck", "THE STORY")]
    book = saved(tmp_path, "a.txt", "\n\n".join(["The Corridor", *front, *corridor(4)]))
    titles = [each for each in markdown(book).split("\n") if each.startswith(("# ", "### "))]
    assert titles == ["# Foreword", "# THE RULES", "### Fights", "### Luck", "# THE STORY"]
