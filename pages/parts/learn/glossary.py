"""The glossary, in alphabetical order."""

import streamlit as st

from emp_core.glossary import TERMS


def show() -> None:
    terms = sorted(TERMS.values(), key=lambda term: term.title.lower())
    with st.container(key="glossary"):
        st.markdown("\n\n".join(f"**{term.title}**  \n{term.definition}" for term in terms))
