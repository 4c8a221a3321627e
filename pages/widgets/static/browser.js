// Two habits of Streamlit's that a dashboard of several pages must mend. It runs once a tab.
(() => {
  if (window.empMended) return;
  window.empMended = true;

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

  // Streamlit keeps the theme under the path at which the tab was opened, and looks under the present one.
  const opened = new URL(performance.getEntriesByType("navigation")[0].name).pathname;
  const keyOf = (path) => `stActiveTheme-${path}-v2`;
  function shareTheme() {
    const theme = localStorage.getItem(keyOf(opened));
    if (theme === null) return;
    for (const path of window.empPaths) localStorage.setItem(keyOf(path), theme);
  }
  addEventListener("pagehide", shareTheme);
})();
