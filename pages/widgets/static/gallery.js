// A card for each function, with its values drawn on the graph. Searching happens here, without the server.
const SIZE = 108;
const MARGIN = 6;

function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function draw(data, card) {
  const canvas = make("canvas", "");
  const ratio = Math.max(2, devicePixelRatio);
  canvas.width = canvas.height = SIZE * ratio;
  const pen = canvas.getContext("2d");
  const scale = (SIZE - 2 * MARGIN) / 1000;
  pen.setTransform(ratio * scale, 0, 0, -ratio * scale, ratio * MARGIN, ratio * (SIZE - MARGIN));
  const color = (item) => data.palette[parseInt(card.shades[item], 36)];
  const onEdges = card.domain === "edge";

  if (onEdges || !data.tiled) {
    pen.lineWidth = Math.min(onEdges ? 22 : 9, (onEdges ? 170 : 70) / Math.sqrt(data.edges.length));
    pen.globalAlpha = onEdges ? 1 : 0.5;
    pen.lineCap = "round";
    data.edges.forEach(([x0, y0, x1, y1], edge) => {
      pen.strokeStyle = onEdges ? color(edge) : data.neutral;
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
    });
    pen.globalAlpha = 1;
  }
  if (onEdges) return canvas;
  const spacing = 1000 / Math.sqrt(data.nodes.length);
  data.nodes.forEach(([x, y], node) => {
    pen.fillStyle = color(node);
    pen.beginPath();
    if (data.tiled) pen.rect(x - 0.55 * spacing, y - 0.55 * spacing, 1.1 * spacing, 1.1 * spacing);
    else pen.arc(x, y, Math.min(40, Math.max(10, 0.19 * spacing)), 0, 2 * Math.PI);
    pen.fill();
  });
  return canvas;
}

function button(data, card, pick) {
  const element = make("button", card.shades ? "card" : "card plain");
  element.title = `${card.problem ?? card.help}\n${card.name}`;
  element.setAttribute("aria-pressed", card.name === data.chosen);
  element.dataset.words = [card.title, card.name, card.help, card.group].join(" ").toLowerCase();
  element.onclick = () => pick(card.name);
  if (card.shades) element.append(draw(data, card));
  element.append(make("b", "", card.title), make("small", "", card.span ?? card.note ?? card.help));
  return element;
}

function filter(root) {
  const words = root.querySelector("input").value.toLowerCase().split(/\s+/);
  for (const section of root.querySelectorAll("section")) {
    const cards = [...section.querySelectorAll(".card")];
    for (const card of cards) card.hidden = !words.every((word) => card.dataset.words.includes(word));
    section.hidden = cards.every((card) => card.hidden);
  }
  root.querySelector(".none").hidden = Boolean(root.querySelector("section:not([hidden])"));
}

function frame(parent, palette) {
  const root = make("div", "gallery");
  const search = Object.assign(make("input", ""), { type: "search", placeholder: "Search the functions" });
  search.setAttribute("aria-label", search.placeholder);
  search.oninput = () => filter(root);
  search.onkeydown = (event) => {
    if (event.key === "Enter") root.querySelector(".card:not([hidden])")?.click();
    if (event.key !== "Escape") event.stopPropagation(); // Streamlit takes plain letters as shortcuts
  };
  const scale = make("i", "");
  scale.style.background = `linear-gradient(to right, ${palette.join()})`;
  const legend = make("small", "legend");
  legend.append("low", scale, "high");
  const bar = make("div", "bar");
  bar.append(search, legend);
  root.append(bar, make("div", "groups"), make("p", "none", "No function matches. You can write one above."));
  return parent.appendChild(root);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".gallery") ?? frame(parentElement, data.palette);
  const groups = new Map();
  for (const card of data.functions) {
    if (!groups.has(card.group)) groups.set(card.group, make("div", "cards"));
    groups.get(card.group).append(button(data, card, (name) => setTriggerValue("pick", name)));
  }
  const sections = [...groups].map(([title, cards]) => {
    const section = make("section", "");
    section.append(make("h4", "", title), cards);
    return section;
  });
  root.querySelector(".groups").replaceChildren(...sections);
  filter(root);
}
