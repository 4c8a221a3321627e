"""Getting data in, and seeing what was read."""

import streamlit as st

from pages.parts.data import contents, reading_controls, toolbar, your_work
from pages.session import importing, state, uploads
from pages.session.messages import calm

toolbar.show()
with calm():
    uploads.follow()
    importing.follow()
if failed := uploads.failed():
    reading_controls.show_failure(failed)

choice = state.current()
if not failed and choice.source.files:
    reading_controls.show(uploads.behind(choice.source))
drawing, facts = st.columns([6, 5], gap="medium")
with facts, calm():
    contents.show_facts(choice.source)
with drawing, calm():
    contents.show_drawing(choice)
your_work.show()
