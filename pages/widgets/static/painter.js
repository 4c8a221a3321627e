// Paints a figure's draft on a canvas, in a few milliseconds where Plotly takes tens. It knows the part of
// Plotly's format that bars, diagrams, curves and flat drawings use, and places things as Plotly does.
const FONT = 12;
const LINE_HEIGHT = 1.3;
const DASHES = { dot: [3, 3], dash: [9, 9] };
const CORNERS = {
  diamond: [[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]],
  square: [[1, 1], [-1, 1], [-1, -1], [1, -1]],
  x: [[1, 1], [-1, 1], [-1, -1], [1, -1]].flatMap(([a, b]) => {
    const arm = [[0.57 * a, 0], [1.13 * a, 0.57 * b], [0.57 * a, 1.13 * b], [0, 0.57 * b]];
    return a === b ? arm : arm.reverse();
  }),
  "triangle-right": [[-0.5, -1.15], [-0.5, 1.15], [1, 0]],
};
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#123;": "{", "&#36;": "$" };

const at = (values, i) => (Array.isArray(values) ? values[i] : values);

function linesOf(label) {
  const plain = (line) => line.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
  return label === undefined ? [] : String(label).split("<br>").map(plain);
}

export function canPaint({ data, layout }) {
  const isPlain = (trace) => trace.type === "scatter" || (trace.type === "bar" && trace.orientation === "h");
  const isKnown = (shape) => shape.type === "path" || shape.type === "line";
  const hasRanges = layout.xaxis?.range && layout.yaxis?.range && !layout.xaxis2;
  return Boolean(hasRanges) && data.every(isPlain) && (layout.shapes ?? []).every(isKnown);
}

function ticksOf(axis) {
  if (axis.visible === false) return [];
  let values = axis.tickvals;
  if (!values) {
    const [low, high] = axis.range;
    const least = (high - low) / (axis.nticks ?? 6);
    const step = axis.dtick ?? [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(least))).find((k) => k >= least);
    const first = Math.ceil(low / step);
    values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  }
  return values.map((value, i) => ({ value, lines: linesOf(axis.ticktext?.[i] ?? value) }));
}

export class Painter {
  // `margins` are Plotly's for the figure underneath. They only grow, so that the axes do not jitter.
  constructor(canvas, { width, height, margins, ink, zoom }) {
    Object.assign(this, { width, height, ink, zoom, margins: { ...margins }, ratio: devicePixelRatio });
    Object.assign(canvas, { width: width * this.ratio, height: height * this.ratio });
    this.context = canvas.getContext("2d");
  }

  paint({ data, layout }) {
    const context = this.context;
    this.theme = layout.template.layout;
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    const ticks = [ticksOf(layout.xaxis), ticksOf(layout.yaxis)];
    this.place(layout, ticks);
    this.axes(layout, ticks);
    const shapes = layout.shapes ?? [];
    for (const shape of shapes) if (shape.layer === "below") this.shape(shape);
    for (const trace of data) if (trace.type === "bar") this.bars(trace);
    for (const trace of data) if (trace.type === "scatter") this.scatter(trace);
    for (const shape of shapes) if (shape.layer !== "below") this.shape(shape);
    for (const note of layout.annotations ?? []) this.annotation(note);
    if (layout.legend) this.legend(data);
  }

  place({ xaxis, yaxis, margin }, [across, up]) {
    const { margins } = this;
    const tall = (lines, size) => lines * size * LINE_HEIGHT * this.zoom;
    const title = (axis) => tall(linesOf(axis.title?.text).length, 13);
    if (xaxis.visible === false) Object.assign(margins, margin);
    else {
      this.font(yaxis.tickfont);
      const widths = up.flatMap(({ lines }) => lines.map((line) => this.context.measureText(line).width));
      margins.l = Math.max(margins.l, Math.max(0, ...widths) + title(yaxis) + 2);
      margins.b = Math.max(margins.b, tall(Math.max(0, ...across.map(({ lines }) => lines.length)), FONT) + title(xaxis) + 7);
    }
    const box = (this.box = { left: margins.l, top: margins.t, right: this.width - margins.r, bottom: this.height - margins.b });
    const middle = ([low, high]) => (low + high) / 2;
    let sx = (box.right - box.left) / (xaxis.range[1] - xaxis.range[0]);
    let sy = (box.bottom - box.top) / (yaxis.range[1] - yaxis.range[0]);
    if (yaxis.scaleanchor) sx = sy = Math.min(sx, sy);
    const dx = middle([box.left, box.right]) - sx * middle(xaxis.range);
    const dy = middle([box.top, box.bottom]) + sy * middle(yaxis.range);
    this.matrix = new DOMMatrix([sx, 0, 0, -sy, dx, dy]);
    this.x = (value, ref) => (ref === "paper" ? box.left + value * (box.right - box.left) : dx + sx * value);
    this.y = (value, ref) => (ref === "paper" ? box.bottom - value * (box.bottom - box.top) : dy - sy * value);
  }

  axes({ xaxis, yaxis }, [across, up]) {
    const { box, context } = this;
    const grid = new Path2D();
    for (const { value, lines } of across) {
      if (xaxis.showgrid !== false) grid.rect(Math.round(this.x(value)), box.top, 1, box.bottom - box.top);
      this.text(lines, this.x(value), box.bottom + 1, "center", "top", xaxis.tickfont);
    }
    for (const { value, lines } of up) {
      if (yaxis.showgrid !== false) grid.rect(box.left, Math.round(this.y(value)), box.right - box.left, 1);
      this.text(lines, box.left - 1, this.y(value), "right", "middle", yaxis.tickfont);
    }
    this.fill(grid, this.theme.xaxis.gridcolor);
    const font = this.theme.xaxis.title.font;
    this.text(linesOf(xaxis.title?.text), this.x(0.5, "paper"), this.height - 7, "center", "bottom", font);
    context.rotate(-Math.PI / 2);
    this.text(linesOf(yaxis.title?.text), -this.y(0.5, "paper"), 2, "center", "top", font);
    context.rotate(Math.PI / 2);
  }

  shape(shape) {
    const path = new Path2D();
    if (shape.type === "path") path.addPath(new Path2D(shape.path), this.matrix);
    else {
      path.moveTo(this.x(shape.x0, shape.xref), this.y(shape.y0, shape.yref));
      path.lineTo(this.x(shape.x1, shape.xref), this.y(shape.y1, shape.yref));
    }
    this.context.globalAlpha = shape.opacity ?? 1;
    if (shape.fillcolor) this.fill(path, shape.fillcolor);
    this.stroke(path, shape.line);
    this.context.globalAlpha = 1;
  }

  bars({ base, x, y, width, marker }) {
    x.forEach((length, i) => {
      const [left, top] = [this.x(at(base, i)), this.y(y[i] - width / 2)];
      this.context.fillStyle = this.color(at(marker.color, i));
      this.context.fillRect(left, top, this.x(at(base, i) + length) - left, this.y(y[i] + width / 2) - top);
    });
  }

  scatter(trace) {
    const points = trace.x.map((x, i) => [this.x(x), this.y(trace.y[i])]);
    if (trace.mode.includes("lines") && points.length) this.curve(trace, points);
    if (trace.mode.includes("markers") && trace.marker?.opacity !== 0) this.markers(trace.marker ?? {}, points);
    if (!trace.mode.includes("text")) return;
    const side = { top: -1, bottom: 1 }[trace.textposition?.split(" ")[0]] ?? 0;
    points.forEach(([x, y], i) => {
      const font = { size: at(trace.textfont?.size, i), color: at(trace.textfont?.color, i) };
      const gap = side * (2 + ((at(trace.marker?.size, i) ?? 0) * this.zoom) / 3);
      this.text(linesOf(trace.text[i]), x, y + gap, "center", ["bottom", "middle", "top"][side + 1], font);
    });
  }

  curve({ line, fill, fillcolor }, points) {
    const path = new Path2D();
    points.forEach(([x, y], i) => {
      if (i && line?.shape === "hv") path.lineTo(x, points[i - 1][1]);
      path.lineTo(x, y);
    });
    this.stroke(path, line);
    if (fill === "tozeroy") for (const [x] of [points.at(-1), points[0]]) path.lineTo(x, this.y(0));
    if (fill && fill !== "none") this.fill(path, fillcolor);
  }

  markers({ symbol = "circle", size = 6, color, opacity = 1, line }, points) {
    const corners = CORNERS[symbol.replace("-open", "")];
    const context = this.context;
    context.globalAlpha = opacity;
    points.forEach(([x, y], i) => {
      const radius = (at(size, i) * (Array.isArray(size) ? 1 : this.zoom)) / 2;
      const path = new Path2D();
      if (corners) for (const [across, down] of corners) path.lineTo(x + radius * across, y + radius * down);
      else path.arc(x, y, radius, 0, 2 * Math.PI);
      path.closePath();
      if (symbol.endsWith("-open")) this.stroke(path, { color: at(color, i), width: line?.width ?? 1 });
      else this.fill(path, at(color, i));
    });
    context.globalAlpha = 1;
  }

  annotation({ text, x, y, xref, yref, xanchor = "center", yanchor = "middle", yshift = 0, font }) {
    this.text(linesOf(text), this.x(x, xref), this.y(y, yref) - yshift, xanchor, yanchor, font);
  }

  legend(traces) {
    [...traces].reverse().forEach(({ name, marker }, row) => {
      const y = this.box.bottom - (16 + 19 * row) * this.zoom;
      this.markers({ ...marker, color: at(marker.color, 0), size: 8 }, [[this.box.right - 38 * this.zoom, y]]);
      this.text(linesOf(name), this.box.right - 4, y, "right", "middle");
    });
  }

  color(color) {
    return !color || color === this.theme.font.color ? this.ink : color;
  }

  fill(path, color) {
    this.context.fillStyle = this.color(color);
    this.context.fill(path);
  }

  stroke(path, { color, width = 2, dash } = {}) {
    if (!width) return;
    Object.assign(this.context, { strokeStyle: this.color(color), lineWidth: width * this.zoom });
    this.context.setLineDash(DASHES[dash] ?? []);
    this.context.stroke(path);
  }

  font({ size = FONT } = {}) {
    if (size !== this.fontSize) this.context.font = `${size * this.zoom}px ${this.theme.font.family}`;
    this.fontSize = size;
    return size * this.zoom * LINE_HEIGHT;
  }

  text(lines, x, y, align, anchor, font = {}) {
    const step = this.font(font);
    const top = y - step * lines.length * { top: 0, middle: 0.5, bottom: 1 }[anchor];
    Object.assign(this.context, { fillStyle: this.color(font.color), textAlign: align, textBaseline: "middle" });
    lines.forEach((line, i) => this.context.fillText(line, x, top + (i + 0.5) * step));
  }
}
