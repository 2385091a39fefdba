// The project's data as objects. A page is a module, a file or a symbol; a file is also the symbol of its top level.

const project = { pages: new Map(), files: [], symbols: [], root: null, note: "", changes: null };

async function unpack() {
  const text = atob(byId("data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let position = 0; position < text.length; position++) bytes[position] = text.charCodeAt(position);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// An id is a path or a moniker, so an address means the same in a page that is made later.
function addressOf(page, options = {}) {
  const query = new URLSearchParams(options).toString();
  return `#${encodeURIComponent(page.id).replaceAll("%2F", "/").replaceAll("%23", "#")}${query && "?"}${query}`;
}

function loadProject(data) {
  const { files, symbols, pages } = Object.assign(project, { note: data.note, changes: data.changes });
  for (const [number, tail, name, kind, line, first, last, unshown] of data.symbols) {
    const [path, text] = data.files[number];
    const id = tail ? `${path}#${tail}` : path;
    const symbol = { id, label: name || path, kind, line, first, last, unshown, incoming: [], outgoing: [] };
    if (tail) files[number].members.push(symbol);
    else files.push(Object.assign(symbol, { path, text, members: [], files: [symbol], uses: new Map(), usedBy: new Map() }));
    symbol.file = files[number];
    symbols.push(symbol);
    pages.set(id, symbol);
  }
  for (const [from, to, line, column, length, isCall] of data.links) {
    addLink({ from: symbols[from], to: symbols[to], line, column, length, isCall });
  }
  for (const [user, used, weight] of data.weights) addWeight(files[user], files[used], weight);
  for (const [sender, path, line, name, by, targetPath, target] of data.messages) {
    const from = path === files[sender].path ? symbolAt(files[sender], line) : files[sender];
    const to = pages.get(target) ?? pages.get(targetPath);
    addLink({ from, to, line, length: 0, isCall: true, message: { path, name, by } });
    addWeight(from.file, to.file, 1, by);
  }
  project.root = loadModule(data.root, null);
}

function addLink(link) {
  link.from.outgoing.push(link);
  link.to.incoming.push(link);
}

function addWeight(user, used, weight, by) {
  const tie = user.uses.get(used) ?? { weight: 0, by: [] };
  tie.weight += weight;
  if (by) tie.by.push(by);
  user.uses.set(used, tie);
  used.usedBy.set(user, tie);
}

function loadModule(module, parent) {
  if (!module.modules) {
    const { label, lines, layer, users } = module;
    return Object.assign(project.files[module.file], { parent, shortLabel: label, lines, layer, users });
  }
  Object.assign(module, { id: module.path || "/", parent, shortLabel: module.label });
  project.pages.set(module.id, module);
  const parts = (module.modules = module.modules.map((inner) => loadModule(inner, module)));
  module.files = parts.flatMap((part) => part.files);
  module.edges = module.edges.map(([from, to, weight, by]) => ({ from: parts[from], to: parts[to], weight, by }));
  return module;
}

// From the project down to a page.
function trailOf(page) {
  const above = page.parent ?? (page.file !== page && page.file);
  return above ? [...trailOf(above), page] : [page];
}

function placeOf(page) {
  if (page.modules) return counted(page.files.length, "file");
  return page.members ? counted(page.last, "line") : `${page.file.path}:${page.line}`;
}

function linesOf(file) {
  return (file.textLines ??= file.text?.split(/\r?\n/) ?? []);
}

function linksFrom(file) {
  return [file, ...file.members].flatMap((symbol) => symbol.outgoing);
}

// The innermost.
function symbolAt(file, line) {
  const around = file.members.filter((symbol) => symbol.first <= line && line <= symbol.last);
  return around.find((symbol) => symbol.line === line) ?? around.sort((a, b) => b.first - a.first)[0] ?? file;
}

// The smallest page that holds all of a folder, which may have no picture of its own.
function pageAround(folder) {
  const inside = project.files.filter((file) => `/${file.path}`.includes(`/${folder}`));
  if (!inside.length) return undefined;
  const trails = inside.map(trailOf);
  return trails[0].findLast((step, depth) => trails.every((trail) => trail[depth] === step));
}

// What a module or file uses (`side` is "uses") or is used by ("usedBy"), heaviest first. Each other file counts
// towards the largest module around it that does not hold this one.
function neighboursOf(page, side) {
  const [inside, trail] = [new Set(page.files), new Set(trailOf(page))];
  const found = new Map();
  for (const file of page.files) {
    for (const [other, tie] of file[side]) {
      if (inside.has(other)) continue;
      const neighbour = trailOf(other).find((step) => !trail.has(step));
      if (!found.has(neighbour)) found.set(neighbour, { page: neighbour, weight: 0, files: new Set(), by: new Set() });
      const total = found.get(neighbour);
      total.weight += tie.weight;
      total.files.add(other);
      tie.by.forEach((by) => total.by.add(by));
    }
  }
  return [...found.values()].sort((a, b) => b.weight - a.weight);
}
