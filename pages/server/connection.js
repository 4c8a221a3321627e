// Says so while the page has no server, and starts afresh from its address once a new one answers.
(() => {
  const PATIENCE = 1200; // milliseconds in which a socket usually comes back by itself
  const ASK_EVERY = 1000;
  const { server, started, savesWork } = window.empServer;
  let banner, timer;

  function showBanner() {
    banner = document.createElement("div");
    banner.className = "emp-gone";
    banner.setAttribute("role", "alert");
    const kept = savesWork ? "Saved work will be there; a run that had not ended must be started again." : "";
    banner.innerHTML = `<b>The server is not answering.</b> This page picks up when it is back. ${kept}
      <style>
        .emp-gone { position: fixed; inset: 0 0 auto; z-index: 2147483647; padding: 0.9rem 1.2rem; background: #8a4b00;
          color: white; font: 1rem/1.4 "Source Sans", sans-serif; text-align: center; }
        [data-testid="stApp"] { opacity: 0.45; pointer-events: none; }
        body > :not(#root, .emp-gone):has([role="dialog"]) { display: none; }
      </style>`;
    document.body.append(banner);
  }

  // A new server knows nothing of what this page holds, and may have other scripts.
  async function reloadIfRestarted() {
    const answer = await fetch(server, { cache: "no-store", signal: AbortSignal.timeout(5000) }).catch(() => null);
    if (answer?.ok && (await answer.text()) !== started) location.reload();
  }

  function watch() {
    if (!banner) showBanner();
    timer = setTimeout(watch, ASK_EVERY);
    reloadIfRestarted();
  }

  function back() {
    clearTimeout(timer);
    timer = undefined;
    banner?.remove();
    banner = undefined;
    reloadIfRestarted();
  }

  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      if (this.url.endsWith("/emp-live")) return; // a drag's socket closes with it
      this.addEventListener("open", () => timer && back());
      this.addEventListener("close", () => (timer ??= setTimeout(watch, PATIENCE)));
    }
  };
})();
