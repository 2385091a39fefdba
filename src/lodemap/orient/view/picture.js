// Draws the parts of a module in layers, each above what it uses.

const LONGEST_LABEL = 20;
const SMALLEST_SCALE = 0.85; // at first; any smaller and labels can't be read, so the rest is panned to
const RADII = [7, 18, 52]; // of the smallest bubble; and of the largest, in a crowded picture and in an empty one
const ROW_GAP = 30;
const MARGIN = 16;

function fitCamera() {
  const box = byId("scene").getBBox();
  const { width, height } = byId("picture").getBoundingClientRect();
  const fitting = Math.min(1.15, (width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
  const scale = Math.max(SMALLEST_SCALE, fitting);
  const start = (room, from, length) => Math.max(MARGIN, (room - scale * length) / 2) - scale * from;
  moveCamera({ x: start(width, box.x, box.width), y: start(height, box.y, box.height), scale });
}

function clipped(text) {
  return text.length > LONGEST_LABEL ? "…" + text.slice(1 - LONGEST_LABEL) : text;
}

// With its label.
function widthOf(part) {
  return 2 * part.r + 8.6 * Math.max(9, clipped(part.shortLabel).length) + 16;
}

// A layer takes as many rows as the width needs.
function rowsOf(parts, width) {
  const rows = [];
  for (const part of parts.toSorted((a, b) => a.layer - b.layer || b.users - a.users)) {
    const row = rows.at(-1);
    if (row?.[0].layer === part.layer && sum([...row, part], widthOf) <= width) row.push(part);
    else rows.push([part]);
  }
  return rows;
}

function placeParts(parts, edges) {
  const room = byId("picture").getBoundingClientRect();
  const width = (room.width - 2 * MARGIN) / SMALLEST_SCALE;
  const mostLines = Math.max(1, ...parts.map((part) => part.lines));
  const sizeUpTo = (largest) => parts.forEach((part) => {
    Object.assign(part, { x: 0, r: RADII[0] + (largest - RADII[0]) * Math.sqrt(part.lines / mostLines) });
  });
  sizeUpTo(RADII[1]);
  sizeUpTo(Math.max(RADII[1], Math.min(RADII[2], width / 16, room.height / rowsOf(parts, width).length / 2)));
  const rows = rowsOf(parts, width);
  const reachOf = (row) => Math.max(14, ...row.map((part) => part.r));
  const spare = (room.height - 2 * MARGIN - 2 * sum(rows, reachOf)) / rows.length;
  let top = 0;
  for (const row of rows) {
    row.forEach((part) => (part.y = top + reachOf(row)));
    top += 2 * reachOf(row) + Math.max(ROW_GAP, Math.min(3 * ROW_GAP, spare));
  }
  spreadRows(rows, edges, Math.max(Math.min(room.width - 2 * MARGIN, 1.5 * top), ...rows.map((row) => sum(row, widthOf))));
}

// Each part moves towards the middle of its neighbours.
function spreadRows(rows, edges, width) {
  const pullOn = (part) => {
    const others = edges.flatMap(({ from, to }) => (from === part ? [to] : to === part ? [from] : []));
    return sum(others, (other) => other.x) / (others.length || 1);
  };
  for (let sweep = 0; sweep < 6; sweep++) {
    rows.forEach((row, depth) => {
      const pull = new Map(row.map((part) => [part, pullOn(part)]));
      const gap = (width - sum(row, widthOf)) / (row.length + 1);
      // Rows lean to alternate sides, or a chain would hide the edges that pass it.
      let left = gap * (1 + (depth % 2 ? 0.45 : -0.45) * (1 - (depth % 3) / 4)) - width / 2;
      for (const part of row.sort((a, b) => pull.get(a) - pull.get(b))) {
        part.x = left + part.r;
        left += widthOf(part) + gap;
      }
    });
  }
}

// Edges come heaviest first. At rest, a part shows its two heaviest uses and its heaviest user.
// Those between services always show.
function majorEdges(edges) {
  const down = edges.filter((edge) => edge.from.layer <= edge.to.layer);
  const first = (end, count) => [...Map.groupBy(down, (edge) => edge[end]).values()].flatMap((own) => own.slice(0, count));
  const chosen = new Set([...edges.slice(0, 8), ...first("from", 2), ...first("to", 1)]);
  return edges.filter((edge) => edge.by || chosen.has(edge));
}

function curveBetween({ from, to }) {
  const down = Math.sign(to.y - from.y);
  const lean = Math.max(-0.6, Math.min(0.6, (from.x - to.x) / 500));
  const aside = from.layer > to.layer ? 0.5 : 0; // or it would lie on the edge that goes the other way
  const source = { x: from.x - from.r * Math.sin(lean + aside), y: from.y + (down || 1) * from.r * Math.cos(lean + aside) };
  const target = { x: to.x + to.r * Math.sin(lean - aside), y: to.y - (down || -1) * (to.r * Math.cos(lean - aside) + 2) };
  const bend = down ? (source.y + target.y) / 2 : Math.max(source.y, target.y) + 30;
  const path = `M${source.x},${source.y}C${source.x},${bend} ${target.x},${bend} ${target.x},${target.y}`;
  return { path, middle: { x: (source.x + target.x) / 2, y: (source.y + target.y + 6 * bend) / 8 } };
}

function edgeElement(edge, heaviest) {
  const { path, middle } = curveBetween(edge);
  return svg("a", { class: edge.from.layer > edge.to.layer ? "edge upward" : "edge", href: whyAddress(edge.from, edge.to) },
    svg("title", {}, `${edge.from.shortLabel} uses ${edge.to.shortLabel}: ${counted(edge.weight, "reference")}`),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: "line", d: path, "stroke-width": 0.8 + 6 * Math.sqrt(edge.weight / heaviest) }),
    edge.by && svg("text", { class: "by", ...middle }, edge.by));
}

function partElement(part, mostUsers) {
  const style = `--use: ${Math.round(6 + 80 * Math.sqrt(part.users / mostUsers))}%`;
  const transform = `translate(${part.x},${part.y})`;
  return svg("a", { class: `module ${statusOf(part)}`, href: addressOf(part), transform, style },
    svg("title", {}, `${part.id}: ${placeOf(part)}, used by ${counted(part.users, "file")}`),
    svg("circle", { class: "shell", r: part.r }),
    svg("text", { x: part.r + 7, y: -1 }, clipped(part.shortLabel)),
    svg("text", { class: "size", x: part.r + 7, y: 13 }, counted(part.lines, "line")));
}

// `chosen` is an edge to pick out.
function drawModule({ modules: parts, edges }, chosen) {
  document.body.classList.remove("reading");
  const scene = byId("scene");
  const atRest = majorEdges(edges);
  placeParts(parts, atRest);
  const mostUsers = Math.max(1, ...parts.map((part) => part.users));
  const arrows = new Map(edges.map((edge) => [edge, edgeElement(edge, edges[0].weight)]));
  const bubbles = new Map(parts.map((part) => [part, partElement(part, mostUsers)]));
  const mark = (elements, name, test) => elements.forEach((element, item) => element.classList.toggle(name, test(item)));
  const focus = (part) => {
    scene.classList.toggle("focused", Boolean(part));
    mark(arrows, "uses", (edge) => edge.from === part);
    mark(arrows, "used", (edge) => edge.to === part);
    const near = new Set(edges.filter((edge) => edge.from === part || edge.to === part).flatMap((edge) => [edge.from, edge.to]));
    mark(bubbles, "near", (other) => other === part || near.has(other));
  };
  bubbles.forEach((bubble, part) => {
    bubble.addEventListener("mouseenter", () => focus(part));
    bubble.addEventListener("mouseleave", () => focus(null));
  });
  mark(arrows, "minor", (edge) => !atRest.includes(edge));
  mark(arrows, "chosen", (edge) => edge === chosen);
  scene.replaceChildren(...arrows.values(), ...bubbles.values());
  focus(null);
  fitCamera();
}
