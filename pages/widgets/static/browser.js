// Two habits of Streamlit's that a dashboard of several pages must mend. It runs before Streamlit does.
(() => {
  // Streamlit adds an entry to the history for a new page, and another for that page's settings.
  // Here only the first change after something that the visitor did adds one, so Back takes one press.
  let hasActed = false;
  for (const kind of ["pointerdown", "pointerup", "keydown", "change", "drop"]) {
    addEventListener(kind, () => (hasActed = true), true);
  }
  addEventListener("popstate", () => (hasActed = false));
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) push(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };

  // Streamlit keeps a theme for each path at which a tab is opened. Here the last choice holds for all.
  const SHARED = "emp-theme";
  const own = `stActiveTheme-${location.pathname}-v2`;
  let known = localStorage.getItem(SHARED);
  if (known !== null) localStorage.setItem(own, known);
  function shareTheme() {
    const chosen = localStorage.getItem(own);
    if (chosen !== null && chosen !== known) localStorage.setItem(SHARED, (known = chosen));
  }
  addEventListener("pagehide", shareTheme);
  document.addEventListener("visibilitychange", shareTheme);
})();
