// Beside the map's figure: reports the graph under the pointer and the lasso's graphs, and draws the preview.
const REST = 90; // milliseconds on one point before the server is asked for its drawing
const maps = new WeakMap();

function make(className, parent) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
}

class MapTools {
  constructor(key) {
    this.previews = new Map();
    this.card = Object.assign(document.createElement("div"), { className: "emp-preview" });
    [this.title, this.plot, this.note] = ["title", "plot", "note"].map((part) => make(`emp-preview-${part}`, this.card));
    this.listening = new AbortController();
    for (const name of ["hover", "unhover", "selected"]) {
      const listen = (event) => event.target.closest(`.st-key-plot-${key}`) && this[name](event.detail, event.target);
      document.addEventListener(`emp-${name}`, listen, { signal: this.listening.signal });
    }
  }

  update(component) {
    const { map, preview } = component.data;
    if (map !== this.component?.data.map) this.previews.clear();
    this.component = component;
    if (preview) this.previews.set(preview.graph, preview);
    this.show();
  }

  hover({ points: [point], event }, figure) {
    clearTimeout(this.timer);
    this.graph = point.customdata;
    this.stage = figure.querySelector(".emp-stage");
    const { left, width } = this.stage.getBoundingClientRect();
    this.card.classList.toggle("emp-left", event.clientX > left + width / 2); // away from the pointer
    if (!this.previews.has(this.graph)) {
      this.timer = setTimeout(() => this.component.setTriggerValue("hover", this.graph), REST);
    }
    this.show();
  }

  unhover() {
    clearTimeout(this.timer);
    this.graph = undefined;
    this.show();
  }

  selected(selection) {
    if (!selection?.lassoPoints) return; // a plain click, which the figure reports
    this.component.setTriggerValue("lasso", { graphs: selection.points.map((point) => point.customdata) });
  }

  show() {
    const preview = this.previews.get(this.graph);
    if (!preview) return this.card.remove();
    this.stage.append(this.card);
    this.title.textContent = preview.title;
    this.note.textContent = preview.note;
    const { data, layout } = JSON.parse(preview.spec);
    const size = { width: this.plot.clientWidth, height: this.plot.clientHeight };
    window.Plotly.react(this.plot, data, { ...layout, ...size }, { staticPlot: true });
  }

  remove() {
    clearTimeout(this.timer);
    this.listening.abort();
    window.Plotly?.purge(this.plot);
    this.card.remove();
  }
}

export default function (component) {
  const parent = component.parentElement;
  if (!maps.has(parent)) maps.set(parent, new MapTools(component.data.figure));
  maps.get(parent).update(component);
  return () => {
    maps.get(parent)?.remove();
    maps.delete(parent);
  };
}
