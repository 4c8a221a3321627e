"""The warning, on every page, that some work could not be saved."""

import streamlit as st

from emp_core.export.policy import MEMORY_ENDS
from pages.session import navigation, visitor
from pages.session.messages import escape


def show() -> None:
    work = visitor.current().work
    projects = work.projects() if work.problems else {}
    problems = {projects[name].title: why for name, why in list(work.problems.items()) if name in projects}
    if not problems:
        return
    reason = next(iter(problems.values()))
    st.warning(
        f"**Your latest work on {escape(', '.join(problems))} is not saved.** {escape(reason)} You can use "
        f"it until {MEMORY_ENDS}. To keep it, delete other work or download its project. No saved work is "
        "deleted for you.",
        icon=":material/save:",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Try saving again", on_click=work.save_again)
        if str(st.context.url).endswith("/data"):
            st.markdown("[Choose what to delete](#your-work)")
        else:
            st.button("Choose what to delete", on_click=navigation.open_page, args=("data",))
