// One drag's frames. Only the newest position waits, so a slow server skips frames and never queues them.
import { Channel } from "./channel.js";

const RETRY_DELAY = 60;

export const figuresByKey = new Map();

// An area's class names the last drag, so Streamlit takes these classes off again when it hears of this one.
function cover(key, { faded, words }) {
  const area = document.querySelector(`[class*="st-key-live-${key}--"]`);
  area?.classList.toggle("emp-faded", Boolean(faded));
  area?.classList.toggle("emp-covered", Boolean(words));
  if (area && words) [area.dataset.bold, area.dataset.rest] = words;
}

export class Drag {
  constructor(route) {
    this.channel = new Channel(route);
    this.number = Date.now();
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
    while (!this.hasEnded && this.newest.value !== this.answered) {
      const { value, time } = this.newest;
      const frame = await this.channel.ask(JSON.parse(value), Object.values(this.stamps));
      if (frame === undefined) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
        continue;
      }
      this.answered = value;
      if (!this.hasEnded) this.take(frame, time);
    }
    this.isAsking = false;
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
    this.hasEnded = true;
    this.channel.close();
    cancelAnimationFrame(this.painting);
    if (isReleased) return;
    for (const key of Object.keys(this.parts)) {
      if (figuresByKey.has(key)) figuresByKey.get(key).stopFollowing();
      else cover(key, {});
    }
  }
}
