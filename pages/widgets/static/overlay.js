// Draws a tool over a figure at the pointer's speed, and reports where it was released.
import { Drag } from "./live.js";
import { TOOLS } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PLAY_DELAY = 350;

const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

// Make an element's children these [tag, attributes, text]. Changing them in place spares the browser
// from arranging the whole page's layers again at every move.
function setChildren(parent, children) {
  children.forEach(([tag, attributes, text = ""], i) => {
    if (!parent.children[i]) parent.append(svg(tag));
    else if (parent.children[i].tagName !== tag) parent.children[i].replaceWith(svg(tag));
    const node = parent.children[i];
    for (const [name, value] of Object.entries(attributes)) {
      if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
    }
    if (node.textContent !== text) node.textContent = text;
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
}

export class Overlay {
  // `route` says where to ask for frames, if the tool has figures that follow it.
  constructor(stage, plot, report, route) {
    Object.assign(this, { stage, plot, report, route });
    this.layer = stage.appendChild(svg("svg"));
    this.layer.classList.add("emp-overlay");
    stage.addEventListener("pointerdown", (event) => this.press(event), true);
    stage.addEventListener("keydown", (event) => this.key(event));
  }

  show(tool) {
    clearTimeout(this.timer);
    this.stage.classList.toggle("emp-tool", Boolean(tool));
    this.stage.tabIndex = tool ? 0 : -1;
    if (this.dragging && tool) return;
    this.tool = tool && { ...structuredClone(tool), held: this.tool?.kind === tool.kind ? this.tool.held : 0 };
    this.draw();
    // The next step is asked for only once this one is drawn, so playing never outruns the server.
    if (tool?.playing) this.timer = setTimeout(() => this.report({ tick: Date.now() }), PLAY_DELAY);
  }

  // The tool as a frame has it. Under the pointer, it takes only what the server adds, such as marks.
  follow(tool) {
    if (!this.tool) return;
    Object.assign(this.tool, structuredClone(tool), this.dragging ? structuredClone(this.value) : {});
    this.draw();
  }

  get value() {
    return TOOLS[this.tool.kind].value(this.tool);
  }

  get axes() {
    return [this.plot._fullLayout?.xaxis, this.plot._fullLayout?.yaxis];
  }

  pointAt(event) {
    const [x, y] = this.axes;
    const box = this.stage.getBoundingClientRect();
    return [x.p2l(event.clientX - box.left - x._offset), y.p2l(event.clientY - box.top - y._offset)];
  }

  press(event) {
    if (!this.tool || event.button !== 0) return;
    const start = this.pointAt(event);
    if (!this.axes.every(({ range }, i) => range[0] <= start[i] && start[i] <= range[1])) return;
    // A finger may be about to scroll the page. The browser then cancels the pointer, and nothing changes.
    const before = structuredClone(this.tool);
    const move = TOOLS[this.tool.kind].grab(this.tool, start);
    const frames = this.route() && new Drag(this.route);
    const follow = (event) => {
      if (!this.tool) return;
      move(this.pointAt(event));
      this.draw();
      if (event.type !== "pointermove") return;
      if (!this.stage.hasPointerCapture(event.pointerId)) this.capture(event);
      frames?.move(this.value, event.timeStamp);
    };
    const drag = new AbortController();
    const release = (event) => {
      drag.abort();
      this.dragging = false;
      const isChosen = Boolean(this.tool) && event.type === "pointerup";
      frames?.end(isChosen);
      if (!isChosen) return this.tool && this.show(before);
      follow(event);
      this.report({ ...this.value, drag: frames?.number });
    };
    this.dragging = true;
    this.stage.focus({ preventScroll: true });
    if (event.pointerType !== "touch") follow(event);
    window.addEventListener("pointermove", follow, { signal: drag.signal, capture: true });
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, release, { signal: drag.signal, capture: true });
    }
  }

  // From the first move on, the browser need not find what is under the pointer, nor Plotly label it.
  capture(event) {
    this.stage.setPointerCapture(event.pointerId);
    window.Plotly.Fx.unhover(this.plot);
  }

  key(event) {
    if (!this.tool || !ARROWS[event.key]) return;
    event.preventDefault();
    TOOLS[this.tool.kind].nudge(this.tool, ARROWS[event.key]);
    this.draw();
    this.report({ ...this.value, drag: this.route() ? Date.now() : undefined }); // it may replace a release's report
  }

  // A mark is a path ({points, closed, dashed, filled, color, width}) or a dot ({points: [one], label}).
  get marks() {
    return this.tool ? TOOLS[this.tool.kind].marks(this.tool) : [];
  }

  draw() {
    const [x, y] = this.axes;
    if (!this.tool || !x) return this.layer.replaceChildren();
    const frame = { left: x._offset, top: y._offset, width: x._length, height: y._length };
    for (const [side, pixels] of Object.entries(frame)) this.layer.style[side] = `${pixels}px`;
    this.layer.style.overflow = this.tool.kind === "worm" ? "hidden" : "visible";
    const nodes = this.marks.flatMap((mark) => {
      const pixels = mark.points.map((point) => [x.l2p(point[0]), y.l2p(point[1])]);
      if (pixels.length > 1) {
        const d = `M${pixels.join("L")}${mark.closed ? "Z" : ""}`;
        const kind = `${mark.dashed ? "emp-dashed" : ""} ${mark.filled ? "emp-filled" : ""}`;
        const style = (mark.color ? `--mark: ${mark.color};` : "") + (mark.width ? `stroke-width: ${mark.width}` : "");
        return [["path", { d, class: `emp-halo ${kind}`, style: "" }], ["path", { d, class: `emp-line ${kind}`, style }]];
      }
      const [[cx, cy]] = pixels;
      if (!mark.label) return [["circle", { cx, cy, r: 5.5, class: mark.filled ? "emp-dot" : "emp-handle" }]];
      return [["text", { x: cx, y: cy, class: "emp-label" }, mark.label]];
    });
    setChildren(this.layer, nodes);
  }

  // The tool as Plotly shapes, for a downloaded image.
  shapes(ink) {
    return this.marks
      .filter((mark) => !mark.label)
      .map(({ points, closed, dashed, color = ink }) => {
        const line = { color, width: dashed ? 1 : 2, dash: dashed ? "dot" : "solid" };
        if (points.length > 1) return { type: "path", path: `M${points.join("L")}${closed ? "Z" : ""}`, line };
        const [[xanchor, yanchor]] = points;
        const size = { xsizemode: "pixel", ysizemode: "pixel", x0: -4, x1: 4, y0: -4, y1: 4 };
        return { type: "circle", xanchor, yanchor, ...size, line, fillcolor: color };
      });
  }
}
