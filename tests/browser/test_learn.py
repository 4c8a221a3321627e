"""The Learn page, as a teacher at a 1280 x 720 projector and as a student use it."""

from urllib.parse import parse_qsl

import pytest

from emp_core.glossary import TERMS

# For each lesson: the right answer, what the first example's explanation says, and a control to change.
LESSONS = {
    "1": ("It falls by one", "the holes go from 1 to 0", "l1_threshold"),
    "2": ("6 cells", "is in 6 cells", "l2_graph"),
    "3": (
        "Yes, by counting holes in each cell",
        "barcodes agree, and the grids differ in 4 cells",
        "l3_late",
    ),
    "4": ("Only the Betti surface", "at 2.5 in one order and at 3 in the other", "l4_hub"),
    "5": ("No, and a region can show it", "at (7, 7), 1.5 against 3", "l5_ell"),
    "5b": ("They do not split into bars", "span only 2 dimensions", "l5b_third"),
    "5c": ("None, unless one counts against", "Rank 1 = 2 positive − 1 negative", "l5c_delay"),
    "6": ("It loses more than half", "from 1.50 to 0.65", "l6_outliers"),
    "6b": ("Only the two circles", "against 0.00 for one circle", "l6b_noise"),
    "6c": ("For a wide range of k", "add up to 0.04", "l6c_outliers"),
    "7": ("Betti numbers, but not GRIL", "no GRIL value by more than 0.05", "l7_noise"),
    "8": ("No better than guessing", "The best of 45 pairs", "l8_functions"),
    "9": ("They move out and join the circles", "the objective goes from 0.045", "l9_strays"),
}
LOWEST = """() => Math.max(...[...document.querySelectorAll('.st-key-lesson :is(p, .emp-figure)')]
    .map(element => element.getBoundingClientRect().bottom))"""
PICTURES = "plots => plots.map(plot => JSON.stringify([plot.data, plot.layout.shapes]))"


def screen(dashboard):
    words = dashboard.page.locator(".st-key-lesson-text, .emp-title").all_inner_texts()
    return words, dashboard.page.locator(".emp-plot").evaluate_all(PICTURES)


def change(dashboard, setting):
    if setting == "l2_graph":
        dashboard.type(setting, "a1 b1 c2 d2 ab1 bc1 cd3 ad2")
    elif setting == "l5b_third":
        dashboard.press("The third edge, a–c")
    else:
        dashboard.slide(setting, "ArrowRight" if setting == "l5c_delay" else "ArrowLeft")
    dashboard.page.wait_for_url(f"**{setting}=**")
    dashboard.wait()


def link(dashboard):
    dashboard.press("Link")
    address = dashboard.page.get_by_test_id("stCode").inner_text()
    dashboard.page.keyboard.press("Escape")
    return address


@pytest.mark.parametrize("number", LESSONS)
def test_predict_change_share_and_explore(visit, number):
    answer, claim, setting = LESSONS[number]
    teacher = visit("learn", lesson=number)
    assert number == "8" or claim not in teacher.text
    assert teacher.page.evaluate(LOWEST) <= 720
    teacher.press(answer)
    assert "Right." in teacher.text
    assert claim in teacher.text
    assert teacher.page.evaluate(LOWEST) <= 720

    first = screen(teacher)
    change(teacher, setting)
    changed = screen(teacher)
    assert changed != first

    address, _, query = link(teacher).partition("?")
    assert address == f"{teacher.url}/learn"
    student = visit("learn", **dict(parse_qsl(query)))
    assert "Just show me" in student.text
    assert screen(student.press(answer)) == changed

    student.press("Open in the explorer")
    assert "/learn" not in student.page.url
    assert screen(student.go("Learn")) == changed


def test_a_wrong_guess_a_reload_and_starting_over(visit):
    student = visit("learn").press("It rises by one").slide("l1_threshold", "End").reload()
    assert "Not quite. The answer: It falls by one" in student.text
    assert "At 7: 1 component, 0 holes" in student.text
    assert "At 5: 1 component, 1 hole" in student.press("Start over").text
    assert student.traces("barcode") == []
    assert student.press("Next").settings == {"lesson": "2"}


def test_clicks_edit_the_graph_and_a_typo_keeps_the_text(visit):
    student = visit("learn", lesson=2, l2_guess=1, l2_graph="a1 b1 c1 d1 ab1 bc1 cd1")
    assert student.traces("grid")[-1]["text"] == ["0"] * 16
    for _ in range(2):
        student.click("graph", 0.25, 0.75)  # between a and d
    assert student.settings["l2_graph"] == "a1 b1 c1 d1 ab1 ad2 bc1 cd1"
    assert student.traces("grid")[-1]["text"].count("<b>1</b>") == 12
    assert "Values up to 3, weights up to 3" in student.hold("grid", (0.9, 0.9), (0.6, 0.6)).text
    assert "Values up to 1, weights up to 2" in student.release().click("grid", 0.1, 0.4).text
    assert "An edge ends at b" in student.type("l2_graph", "a1 ab1").text
    assert student.widget("l2_graph").locator("input").input_value() == "a1 ab1"


def test_dragging_the_worm(visit):
    student = visit("learn", lesson=5, l5_guess=1).drag("plane-Joined", (0.5, 0.5), (8 / 14, 8 / 14))
    assert "at (8, 8), 2 against 4" in student.text
    assert "k = 1: 0.2857" in student.press("Open in the explorer").text  # 4 / 14


def test_play_stop_and_play_to_the_end(visit):
    student = visit("learn", lesson=9, l9_guess=2)
    start = student.traces("points")
    student.page.get_by_role("button", name="Play").click()
    student.page.wait_for_function(
        "() => /Step [1-9]/.test(document.querySelector('.emp-title').textContent)"
    )
    student.press("Stop")
    step = int(student.settings["l9_step"])
    assert 0 < step < 200
    assert student.traces("points") != start
    assert len(student.traces("objective")[0]["x"]) == step + 1
    student.press("Play")
    student.page.wait_for_url("**l9_step=200**")
    assert "Step 200" in student.wait().text

    pupil = visit("learn", **dict(parse_qsl(link(student).partition("?")[2])))
    assert "Just show me" in pupil.text
    assert pupil.traces("points") == start
    assert pupil.press("Just show me").traces("points") == start


@pytest.mark.parametrize(
    ("settings", "shown"), [({"l1_threshold": 7}, "At 5:"), ({"lesson": 9, "l9_step": 200}, "Step 0")]
)
def test_no_link_shows_the_answer_to_an_open_question(visit, settings, shown):
    assert shown in visit("learn", **settings).text


@pytest.mark.parametrize("value", ["-99", "9999999", "nonsense"])
def test_every_lesson_takes_any_link(visit, value):
    names = "l1_threshold l3_late l3_heavy l4_slice l4_hub l4_spokes l5_width l5_ell l6_outliers l6_row"
    names += " l6_scale l6b_noise l7_noise l7_draw l8_functions l8_draw l9_step l9_strays l9_draw"
    names += " l5c_delay l6c_outliers"
    settings = dict.fromkeys(names.split(), value) | {f"l{number}_guess": -1 for number in LESSONS}
    settings |= dict.fromkeys(
        ["l2_cell", "l5_center", "l5b_cell", "l5c_p", "l5c_q", "l6c_cell"], f"{value}_{value}"
    )
    visitor = visit("learn", lesson=value, l2_graph="h4", **settings)
    for _ in LESSONS:
        assert "The answer:" in visitor.text
        assert visitor.page.get_by_test_id("stAlert").count() == 0
        visitor.press("Next")
    assert all(term.definition in visitor.text for term in TERMS.values())


def test_a_changed_example_says_that_the_answer_is_not_about_it(visit):
    teacher = visit("learn", lesson=8, l8_guess=2)
    assert "luck does not repeat" in teacher.text
    assert "another case" not in teacher.text
    assert "another case" in teacher.press("Plant a real signal").text
    assert "luck does not repeat" not in teacher.text


def test_an_example_without_triangles_leaves_them_on_for_other_data(visit):
    teacher = visit("learn", lesson="5b").press("Open in the explorer")
    assert not teacher.widget("cliques").locator("input").is_checked()
    assert teacher.select("data", "Hill villages").widget("cliques").locator("input").is_checked()
