// Beside the map's figure: draws the graph under the pointer, and reports the graphs in a lasso.
import { Channel } from "./channel.js";

const RETRY_DELAY = 80;
const maps = new WeakMap();

function make(className, parent) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

class MapTools {
  constructor(key) {
    this.card = Object.assign(document.createElement("div"), { className: "emp-preview" });
    [this.title, this.plot, this.note] = ["title", "plot", "note"].map((part) => make(`emp-preview-${part}`, this.card));
    this.listening = new AbortController();
    this.channel = new Channel(() => this.component.data.route);
    this.listening.signal.onabort = () => this.channel.close();
    for (const name of ["hover", "unhover", "selected"]) {
      const listen = (event) => event.target.closest(`.st-key-plot-${key}`) && this[name](event.detail, event.target);
      document.addEventListener(`emp-${name}`, listen, { signal: this.listening.signal });
    }
  }

  hover({ points: [point], event }, figure) {
    this.graph = point.customdata;
    this.stage = figure.querySelector(".emp-stage");
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    this.card.classList.toggle("emp-left", event.clientX > left + width / 2); // away from the pointer
    this.card.classList.toggle("emp-top", event.clientY > top + height / 2);
    if (!this.isAsking) this.follow();
  }

  unhover() {
    this.graph = undefined;
    this.card.remove();
  }

  // Only the newest point waits, so a quick pointer skips graphs and never queues them.
  async follow() {
    this.isAsking = true;
    let answered;
    while (this.graph !== undefined && this.graph !== answered) {
      const graph = this.graph;
      const frame = await this.channel.ask({ graph });
      if (frame === undefined) await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
      else answered = graph;
      if (frame?.preview && graph === this.graph) this.show(frame.preview);
    }
    this.isAsking = false;
  }

  selected(selection) {
    if (!selection?.lassoPoints) return; // a plain click, which the figure reports
    this.component.setTriggerValue("lasso", { graphs: selection.points.map((point) => point.customdata) });
  }

  show({ title, spec: { data, layout } }) {
    this.stage.append(this.card);
    this.title.textContent = title;
    this.note.textContent = layout.meta.note;
    const plain = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" };
    const size = { width: this.plot.clientWidth, height: this.plot.clientHeight };
    window.Plotly.react(this.plot, data, { ...layout, ...plain, ...size }, { staticPlot: true });
  }

  remove() {
    this.unhover();
    this.listening.abort();
    window.Plotly?.purge(this.plot);
  }
}

export function update(component) {
  const parent = component.parentElement;
  if (!maps.has(parent)) maps.set(parent, new MapTools(component.data.figure));
  maps.get(parent).component = component;
}

export function remove(parent) {
  maps.get(parent)?.remove();
  maps.delete(parent);
}
