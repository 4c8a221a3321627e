// The things that can be dragged over the unit square. Each tool says what it looks like (marks),
// how it follows the pointer (grab) and the arrow keys (nudge), and what it reports (value).

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const round = (value, digits) => Number(value.toFixed(digits));
const distance = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);

function box([left, bottom], [right, top]) {
  return { points: [[left, bottom], [right, bottom], [right, top], [left, top]], closed: true };
}

// One or two chosen cells of a grid, or a whole row. The nearer of two cells follows the pointer.
const cells = {
  middle: (tool, cell) => cell.map((index, axis) => (index + 0.5) / tool.shape[axis]),
  marks(tool) {
    const corner = (cell, step) => cell.map((index, axis) => (index + step) / tool.shape[axis]);
    const marks = tool.cells.map((cell) => box(corner(cell, 0), corner(cell, 1)));
    if (tool.cells.length < 2) return marks;
    const middles = tool.cells.map((cell) => cells.middle(tool, cell));
    const labels = middles.map(([x, y], i) => ({ points: [[x, y]], label: "pq"[i] }));
    return [...tool.marks, ...marks, { points: middles, dashed: true }, ...labels];
  },
  grab(tool, start) {
    const gaps = tool.cells.map((cell) => distance(cells.middle(tool, cell), start));
    const held = (tool.held = Math.max(0, gaps.indexOf(Math.min(...gaps))));
    return (point) => {
      tool.cells[held] = tool.shape.map((size, axis) => clamp(Math.floor(point[axis] * size), 0, size - 1));
    };
  },
  nudge(tool, step) {
    const held = tool.cells[tool.held] ? tool.held : 0;
    const cell = tool.cells[held] ?? [0, 0];
    tool.cells[held] = cell.map((index, axis) => clamp(index + step[axis], 0, tool.shape[axis] - 1));
  },
  value: (tool) => ({ cells: tool.cells }),
};

// A line at `angle` degrees, `offset` to the left of the square's middle. Its ends turn it.
const line = {
  direction: ({ angle }) => [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)],
  offsetOf(tool, [x, y]) {
    const [cos, sin] = line.direction(tool);
    const reach = (cos + sin) / 2 - 0.001;
    return clamp((y - 0.5) * cos - (x - 0.5) * sin, -reach, reach);
  },
  ends(tool) {
    const direction = line.direction(tool);
    const foot = [0.5 - tool.offset * direction[1], 0.5 + tool.offset * direction[0]];
    const times = (side) => [0, 1].filter((i) => direction[i] > 1e-9).map((i) => (side - foot[i]) / direction[i]);
    return [Math.max(...times(0)), Math.min(...times(1))].map((t) => foot.map((at, i) => at + t * direction[i]));
  },
  marks(tool) {
    const ends = line.ends(tool);
    const position = tool.position ? [{ points: [tool.position], filled: true }] : [];
    return [{ points: ends }, ...ends.map((end) => ({ points: [end] })), ...position];
  },
  grab(tool, start) {
    const ends = line.ends(tool);
    const held = ends.findIndex((end) => distance(end, start) < 0.09);
    tool.position = null;
    if (held < 0) return (point) => (tool.offset = line.offsetOf(tool, point));
    const pivot = ends[1 - held];
    return (point) => {
      const [run, rise] = point.map((at, i) => Math.max(0, (at - pivot[i]) * (held ? 1 : -1)));
      if (run || rise) tool.angle = Math.round((Math.atan2(rise, run) * 180) / Math.PI);
      tool.offset = line.offsetOf(tool, pivot);
    };
  },
  nudge(tool, [right, up]) {
    tool.position = null;
    tool.angle = clamp(tool.angle - 5 * right, 0, 90);
    const [cos, sin] = line.direction(tool);
    tool.offset = line.offsetOf(tool, [0.5 - (tool.offset + 0.02 * up) * sin, 0.5 + (tool.offset + 0.02 * up) * cos]);
  },
  value: (tool) => ({ angle: tool.angle, offset: round(tool.offset, 3) }),
};

// A center, with outlines and labels that are given relative to it and move with it.
const worm = {
  marks(tool) {
    const moved = (mark) => ({ ...mark, points: mark.points.map(([x, y]) => [x + tool.center[0], y + tool.center[1]]) });
    return [...tool.marks.map(moved), { points: [tool.center], filled: true }];
  },
  grab: (tool) => (point) => (tool.center = point.map((at) => clamp(round(at, 2), 0, 1))),
  nudge: (tool, step) => (tool.center = tool.center.map((at, i) => clamp(round(at + 0.02 * step[i], 2), 0, 1))),
  value: (tool) => ({ center: tool.center }),
};

export const TOOLS = { cells, line, worm };
