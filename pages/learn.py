"""Learn: nine lessons, two of them in three parts, and the glossary."""

from pathlib import Path

import streamlit as st

from pages.parts.learn import (
    ascent,
    choosing,
    degree_rips,
    filtration,
    frame,
    glossary,
    grid,
    negative_bars,
    no_barcode,
    order,
    outliers,
    ranks,
    shapes,
    stability,
    twins,
)
from pages.session import settings

LESSONS = {
    "1": filtration.LESSON,
    "2": grid.LESSON,
    "3": twins.LESSON,
    "4": order.LESSON,
    "5": ranks.LESSON,
    "5b": no_barcode.LESSON,
    "5c": negative_bars.LESSON,
    "6": outliers.LESSON,
    "6b": shapes.LESSON,
    "6c": degree_rips.LESSON,
    "7": stability.LESSON,
    "8": choosing.LESSON,
    "9": ascent.LESSON,
}
STOPS = [*LESSONS, "glossary"]

st.html(Path(frame.__file__).with_name("style.css"))
number = settings.choose(
    st.segmented_control, "Lesson", "lesson", STOPS, format_func=str.capitalize, label_visibility="collapsed"
)
if number in LESSONS:
    frame.show(number, LESSONS[number], following=STOPS[STOPS.index(number) + 1])
else:
    glossary.show()
