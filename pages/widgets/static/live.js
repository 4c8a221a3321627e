// One drag's frames. Only the newest position waits, so a slow server skips frames and never queues them.
const RETRY_DELAY = 60;
const TRY_AGAIN = [404, 429]; // the page is just being run again, or the last drag's frame has yet to stop

export const figuresByKey = new Map();

// An area's class names the last drag, so Streamlit takes these classes off again when it hears of this one.
function cover(key, { faded, words }) {
  const area = document.querySelector(`[class*="st-key-live-${key}--"]`);
  area?.classList.toggle("emp-faded", Boolean(faded));
  area?.classList.toggle("emp-covered", Boolean(words));
  if (area && words) [area.dataset.bold, area.dataset.rest] = words;
}

export class Drag {
  // `route` gives the address and the ticket, which a run of the page may renew meanwhile.
  constructor(route) {
    this.route = route;
    this.number = Date.now();
    this.ended = new AbortController();
    this.stamps = {};
    this.parts = {};
  }

  // `time` is that of the pointer's event.
  move(value, time) {
    this.newest = { value: JSON.stringify(value), time };
    if (!this.isAsking) this.ask();
  }

  async ask() {
    this.isAsking = true;
    while (!this.ended.signal.aborted && this.newest.value !== this.answered) {
      const { value, time } = this.newest;
      const frame = await this.fetchFrame(value).catch(() => null);
      if (frame === undefined) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
        continue;
      }
      this.answered = value;
      if (!this.ended.signal.aborted) this.take(frame, time);
    }
    this.isAsking = false;
  }

  async fetchFrame(value) {
    const { url, ticket } = this.route();
    const body = JSON.stringify({ ticket, value: JSON.parse(value), has: Object.values(this.stamps) });
    const response = await fetch(url, { method: "POST", body, signal: this.ended.signal });
    if (TRY_AGAIN.includes(response.status)) return undefined;
    return response.ok ? response.json() : null;
  }

  // The next frame is asked for before this one is painted, so that the server and the browser work at once.
  take(frame, time) {
    if (!frame) for (const part of Object.values(this.parts)) part.faded = true;
    for (const [key, part] of Object.entries(frame ?? {})) {
      if (part.stamp) this.stamps[key] = part.stamp;
      this.parts[key] = { spec: this.parts[key]?.spec, ...part };
    }
    this.time = time;
    this.painting ??= requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.painting = null;
    for (const [key, part] of Object.entries(this.parts)) {
      if (figuresByKey.has(key)) figuresByKey.get(key).follow(part, this);
      else cover(key, part);
    }
    dispatchEvent(new CustomEvent("emp-frame", { detail: { pointerTime: this.time } }));
  }

  // The last frame stays until the page's own run replaces it. After a cancelled drag there is none.
  end(isReleased) {
    this.ended.abort();
    cancelAnimationFrame(this.painting);
    if (isReleased) return;
    for (const key of Object.keys(this.parts)) {
      if (figuresByKey.has(key)) figuresByKey.get(key).stopFollowing();
      else cover(key, {});
    }
  }
}
