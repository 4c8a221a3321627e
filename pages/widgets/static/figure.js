// A Plotly figure that is updated in place, reports clicks on heatmaps, and carries a tool.
// It draws and reports; all the mathematics is in Python.
import { figuresByKey } from "./live.js";
import { Overlay } from "./overlay.js";
import { canPaint, Painter } from "./painter.js";

const plotlyLoaded = new Promise((resolve, reject) => {
  const script = document.createElement("script");
  script.src = new URL("plotly/plotly.min.js", import.meta.url).href;
  script.onload = () => resolve(window.Plotly);
  script.onerror = reject;
  document.head.append(script);
});

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: "reset" };
const HAS_FINGERS = matchMedia("(pointer: coarse)");
const NARROW = 520;
const figures = new WeakMap();

export function update(component) {
  const parent = component.parentElement;
  if (!figures.has(parent)) figures.set(parent, new Figure(parent));
  figures.get(parent).update(component);
}

export function remove(parent) {
  figures.get(parent)?.remove();
  figures.delete(parent);
}

// New figures are drawn one at a time, so that the first is on screen while the others are still to come.
let lastTurn = Promise.resolve();
function nextTurn() {
  const turn = lastTurn;
  lastTurn = turn.then(() => new Promise((resolve) => setTimeout(resolve)));
  return turn;
}

function element(tag, className, parent, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// Plotly reads tags in a title, and $ as the start of a formula.
function literal(text) {
  return text.replace(/[&<>$]/g, (character) => `&#${character.charCodeAt(0)};`);
}

const SIZES = { font: "size", textfont: "size", tickfont: "size", marker: "size", line: "width" };

// A figure's JSON, with its text, markers and lines enlarged.
function zoomed(spec, zoom) {
  if (zoom === 1) return JSON.parse(spec);
  return JSON.parse(spec, (key, part) => {
    if (Object.hasOwn(SIZES, key) && typeof part?.[SIZES[key]] === "number") part[SIZES[key]] *= zoom;
    return part;
  });
}

// Past a projector's 1280 x 720, figures grow, and their text has to follow.
function windowZoom() {
  return Math.min(Math.max(Math.sqrt(Math.min(innerWidth / 1280, innerHeight / 720)), 1), 1.3);
}

// A figure may bring changes to parts of its layout, for where it is narrow.
function rearrange(layout) {
  for (const [part, changes] of Object.entries(layout.meta?.narrow ?? {})) Object.assign(layout[part], changes);
}

function save(url, name) {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

class Figure {
  constructor(parent) {
    this.root = element("figure", "emp-figure", parent);
    const header = element("figcaption", "", this.root);
    this.title = element("span", "emp-title", header);
    this.help = element("span", "emp-help", header, "?");
    this.help.tabIndex = 0;
    const downloads = element("span", "emp-downloads", header);
    this.button(downloads, "PNG", "Download this figure as an image", () => this.saveImage("png"));
    this.button(downloads, "SVG", "Download this figure as a vector image", () => this.saveImage("svg"));
    this.button(downloads, "CSV", "Download the numbers behind this figure", () => this.report({ csv: Date.now() }));
    this.subtitle = element("div", "emp-note emp-subtitle", this.root);
    this.stage = element("div", "emp-stage", this.root);
    this.plot = element("div", "emp-plot", this.stage);
    this.canvas = element("canvas", "emp-draft", this.stage);
    this.note = element("div", "emp-note", this.root);
    this.overlay = new Overlay(this.stage, this.plot, (event) => this.report(event), () => this.data.route);
    this.queue = Promise.resolve();
    this.observer = new ResizeObserver(() => this.schedule());
    this.observer.observe(this.stage);
    this.watcher = new IntersectionObserver((entries) => {
      this.inView = entries.at(-1).isIntersecting;
      this.tellIfHidden();
    });
    this.watcher.observe(this.stage);
  }

  // The server puts off a large graph's figure for as long as it is out of view.
  tellIfHidden() {
    if (this.data?.spec !== null || this.inView === undefined || this.data.hidden === !this.inView) return;
    this.component.setStateValue("hidden", !this.inView);
  }

  button(parent, text, help, onclick) {
    Object.assign(element("button", "", parent, text), { title: help, onclick });
  }

  report(event) {
    this.component.setTriggerValue("event", event);
  }

  update(component) {
    const [before, data] = [this.data, component.data];
    Object.assign(this, { component, data });
    figuresByKey.set(data.key, this);
    // A drag's last frame stays until the run that heard its release, or until other news.
    const isNews = before && (data.lastDrag === before.lastDrag ? data.spec !== before.spec : data.lastDrag < before.lastDrag);
    if (this.drag?.hasEnded && (data.lastDrag >= this.drag.number || isNews)) this.drag = null;
    if (!this.drag) this.caption(data);
    this.help.dataset.help = this.help.ariaLabel = data.help;
    this.help.hidden = !data.help;
    this.stage.style.height = data.height;
    this.stage.ariaLabel = data.title;
    this.root.classList.toggle("emp-put-off", data.spec === null);
    this.tellIfHidden();
    if (data.csv && data.csv.request !== this.savedRequest) {
      this.savedRequest = data.csv.request;
      // The byte-order mark makes spreadsheets read names as UTF-8.
      const url = URL.createObjectURL(new Blob(["\ufeff", data.csv.text], { type: "text/csv" }));
      save(url, `${data.file}.csv`);
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    }
    this.schedule();
  }

  caption({ title, subtitle, note }) {
    for (const [node, text] of [[this.title, title], [this.subtitle, subtitle], [this.note, note]]) {
      if (node.textContent !== text) node.textContent = node.title = text;
    }
  }

  // Show this figure's part of a frame, while a tool is dragged on it or on another.
  follow({ tool, spec, title, subtitle, faded }, drag) {
    if (this.spec === undefined || this.data.spec === null) return;
    this.drag = drag;
    if (tool) return this.overlay.follow(tool);
    this.root.classList.toggle("emp-faded", Boolean(faded));
    if (!spec) return;
    this.caption({ title, subtitle, note: spec.layout.meta?.note ?? "" });
    if (spec === this.draft) return;
    this.draft = spec;
    const isPainted = canPaint(spec);
    this.root.classList.toggle("emp-painted", isPainted);
    if (!isPainted) return this.schedule();
    const { width, height, _size: margins } = this.plot._fullLayout;
    this.painter ??= new Painter(this.canvas, { width, height, margins, ink: this.ink, zoom: this.zoom });
    this.painter.paint(spec);
  }

  stopFollowing() {
    this.drag = null;
    this.caption(this.data);
    this.schedule();
  }

  schedule() {
    this.root.dataset.drawn = "no";
    const turn = (this.queue = this.queue
      .then(() => this.draw())
      .catch(console.error)
      .then(() => turn === this.queue && (this.root.dataset.drawn = "yes")));
  }

  async draw() {
    const Plotly = await plotlyLoaded;
    if (this.spec === undefined) await nextTurn();
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (!width || !height) return;
    const data = this.data;
    this.title.classList.remove("emp-long");
    this.title.classList.toggle("emp-long", this.title.scrollWidth > this.title.clientWidth);
    if (data.spec === null) return this.overlay.show(null);
    const ink = (this.ink = getComputedStyle(this.root).getPropertyValue("--st-text-color").trim() || data.ink);
    this.zoom = data.zoom * windowZoom();
    const look = `${width} ${height} ${ink} ${this.zoom}`;
    // What the painter cannot do, such as a scene in space, Plotly draws at its own pace.
    const spec = this.drag && this.draft && !canPaint(this.draft) ? JSON.stringify(this.draft) : data.spec;
    if (spec !== this.spec || look !== this.look) {
      const first = this.spec === undefined;
      [this.spec, this.look] = [spec, look];
      const { data: traces, layout } = zoomed(spec.replaceAll(`"${data.ink}"`, `"${ink}"`), this.zoom);
      Object.assign(layout, { width, height });
      layout.uirevision ??= layout.scene ? "camera" : undefined;
      if (data.tool || (HAS_FINGERS.matches && !layout.scene)) layout.dragmode = false; // a swipe scrolls
      if (width < NARROW) rearrange(layout);
      await Plotly.react(this.plot, traces, layout, CONFIG);
      if (first) this.listen();
    }
    this.root.classList.toggle("emp-clickable", data.clickable && !data.tool);
    if (this.drag) return;
    this.draft = this.painter = null;
    this.root.classList.remove("emp-painted", "emp-faded");
    this.overlay.show(data.tool);
  }

  listen() {
    this.plot.on("plotly_afterplot", () => this.overlay.draw());
    this.plot.on("plotly_click", ({ points: [point] }) => {
      if (!this.data.clickable || this.data.tool || !point) return;
      const { x, y, customdata, curveNumber: trace, pointNumber: index } = point;
      this.report({ x, y, customdata: ArrayBuffer.isView(customdata) ? [...customdata] : customdata, trace, index });
    });
    // For components beside the figure, such as the map's preview of a graph.
    for (const name of ["hover", "unhover", "selected"]) {
      this.plot.on(`plotly_${name}`, (detail) => this.root.dispatchEvent(new CustomEvent(`emp-${name}`, { detail, bubbles: true })));
    }
  }

  async saveImage(format) {
    const Plotly = await plotlyLoaded;
    const { data, layout } = zoomed(this.data.spec, this.zoom);
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (width < NARROW) rearrange(layout);
    layout.paper_bgcolor = "white";
    layout.shapes = [...(layout.shapes ?? []), ...this.overlay.shapes(this.data.ink)];
    const camera = this.plot.layout.scene?.camera;
    if (camera) layout.scene = { ...layout.scene, camera };
    const { title, subtitle } = this.data;
    const heading = subtitle ? 52 : 34;
    const lines = [`<b>${literal(title)}</b>`, `<span style="font-size:12px">${literal(subtitle)}</span>`];
    const place = { x: 0, xref: "container", y: 1, yref: "container", yanchor: "top", pad: { l: 8, t: 20 } };
    layout.title = { text: lines.slice(0, subtitle ? 2 : 1).join("<br>"), font: { size: 14 }, ...place };
    layout.margin = { ...layout.margin, t: (this.plot._fullLayout?._size?.t ?? 8) + heading }; // a legend widens it
    const size = { width: Math.max(width, 7.5 * title.length, 6 * subtitle.length), height: height + heading };
    const url = await Plotly.toImage({ data, layout }, { format, ...size, scale: format === "png" ? 3 : 1 });
    save(url, `${this.data.file}.${format}`);
  }

  remove() {
    if (figuresByKey.get(this.data.key) === this) figuresByKey.delete(this.data.key);
    this.observer.disconnect();
    this.watcher.disconnect();
    this.overlay.show(null);
    window.Plotly?.purge(this.plot);
    this.root.remove();
  }
}
