"""Lesson 8. The misconception: a cross-validated score is honest even after it was chosen for being best."""

from functools import partial

from emp_core import text
from emp_core.glossary import define
from emp_core.lessons import choosing
from emp_core.plots import lessons
from pages.parts.learn.lesson import (
    Lesson,
    Opening,
    Outcome,
    computed,
    controls,
    draw,
    example_slider,
    height,
    redraw,
)
from pages.session import settings


def show(revealed: bool) -> Outcome:
    with controls():
        functions = example_slider("Functions to choose from", "l8_functions", "Every pair is tried.")
        help = "Make b rise with a in one class, and fall with it in the other."
        signal = settings.toggle("Plant a real signal", "l8_signal", help=help)
        number = redraw("l8_draw", "Other random graphs.")
    ranked = choosing.leaderboard(computed(choosing.scores, signal, number), functions)
    pairs, winner = tuple(" × ".join(score.pair) for score in ranked), ranked[0]
    series = [(f"Cross-validated on {choosing.KNOWN} graphs", tuple(score.known for score in ranked))]
    title = f"The best of {text.count(len(pairs), 'pair')} scores {winner.known:.0%}"
    if revealed:
        series.append((f"On {choosing.NEW} new graphs", tuple(score.new for score in ranked)))
        title += f", and {winner.new:.0%} on new graphs"
    draw(
        partial(lessons.chosen_scores, pairs, tuple(series)),
        "scores",
        title,
        height(),
        help=f"{define('cross_validation', 'held_out')} The dashed line is guessing.",
    )
    if signal:
        cause = "Together, a and b now tell the classes apart. A score that rests on that holds up."
    elif len(pairs) == 1:
        cause = "With one pair nothing is chosen, so its score is fair, but on so few graphs it is rough."
    else:
        cause = (
            "Each score is fair alone, but the largest is likely to be a lucky one, and luck does not repeat."
        )
    advice = "" if signal else " Plant a signal to see a winner that holds up."
    first, second = (f"node:{name}" for name in winner.pair)
    example = {"functions": functions, "signal": signal, "draw": number}
    return Outcome(
        f"Here {pairs[0]} wins with **{winner.known:.0%}**, and gets **{winner.new:.0%}** on new graphs. "
        f"{cause}\n\nTo tell luck from signal, *Find pairs* chooses again inside each fold, and reports a "
        f"**held-out** accuracy.{advice}",
        Opening(example, "pairs", first=first, second=second, resolution=choosing.RESOLUTION),
        as_asked=not signal,
    )


LESSON = Lesson(
    "Choosing a pair",
    f"To choose a pair, try them all. Here are {choosing.KNOWN} graphs with random functions, and two "
    "classes that at first mean nothing. Each pair's Betti grids get a cross-validated score.",
    "With no real signal, how well does the winner do on new graphs?",
    ("About as well as its score", "A little worse, but better than guessing", "No better than guessing"),
    2,
    show,
)
