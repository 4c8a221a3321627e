// Beside the map's figure: draws the graph under the pointer, and reports the graphs in a lasso.
const RETRY_DELAY = 80;
const TRY_AGAIN = [404, 429]; // the page is just being run again, or the last preview is still being made
const maps = new WeakMap();

function make(className, parent) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

class MapTools {
  constructor(key) {
    this.card = Object.assign(document.createElement("div"), { className: "emp-preview" });
    [this.title, this.plot, this.note] = ["title", "plot", "note"].map((part) => make(`emp-preview-${part}`, this.card));
    this.listening = new AbortController();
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
      const preview = await this.fetchPreview(graph).catch(() => null);
      if (preview === undefined) await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
      else answered = graph;
      if (preview && graph === this.graph) this.show(preview);
    }
    this.isAsking = false;
  }

  async fetchPreview(graph) {
    const { url, ticket } = this.component.data.route;
    const response = await fetch(url, { method: "POST", body: JSON.stringify({ ticket, value: { graph }, has: [] }) });
    if (TRY_AGAIN.includes(response.status)) return undefined;
    return response.ok ? (await response.json()).preview : null;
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

export default function (component) {
  const parent = component.parentElement;
  if (!maps.has(parent)) maps.set(parent, new MapTools(component.data.figure));
  maps.get(parent).component = component;
  return () => {
    maps.get(parent)?.remove();
    maps.delete(parent);
  };
}
