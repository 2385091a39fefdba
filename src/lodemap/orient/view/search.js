// Finds pages by what the command line takes: a name, a qualified name, a moniker, path:line, a file or a folder.

const MOST_MATCHES = 40;
const MOST_SUGGESTIONS = 5;
const FOLDER_MODULES = /\/(__init__|index|mod|lib)$/;

let searched; // made at the first search

function searchable() {
  const modules = [...project.pages.values()].filter((page) => page.modules && page.id.endsWith("/") && page.parent);
  const dottedPaths = new Map(project.files.map((file) => (
    [file, `/${file.path}`.replace(/\.[^/]*$/, "").replace(FOLDER_MODULES, "").replaceAll("/", ".").toLowerCase()]
  )));
  return (searched ??= [...modules, ...project.symbols].map((page) => {
    const name = (page.files ? page.id.replace(/\/$/, "") : page.label).toLowerCase();
    const dotted = page.modules ? "" : dottedPaths.get(page.file) + (page.members ? "" : `.${name}`);
    return { page, name, dotted, use: page.users ?? page.incoming.length };
  }));
}

function rowAtLine(query) {
  const [, path, line] = query.match(/^(?:\.\/)?(.+?):(\d+)(?::\d+)?$/) ?? [];
  const files = path ? project.files.filter((file) => `/${file.path}`.endsWith(`/${path}`) && Number(line) <= file.last) : [];
  return files.map((file) => symbolAt(file, Number(line))).map((symbol) => (
    { label: symbol.label, place: `${symbol.file.path}:${line}`, address: addressOf(symbol, { line }) }
  ));
}

function pagesMatching(query) {
  const lower = query.toLowerCase().replace(/^\.\/|\/$|\(\)$/g, "");
  const [words, suffix] = [lower.split(/\s+/), `.${lower.replace(/::|#|->|\\/g, ".")}`];
  const exactness = ({ page, name, dotted }) => {
    if (page.id === query) return 4;
    if (dotted.endsWith(suffix) || `/${name}`.endsWith(`/${lower}`)) return 2 + page.label.endsWith(query.split(".").pop());
    return Number(words.every((word) => name.includes(word)));
  };
  const found = searchable().map((entry) => [exactness(entry), entry]).filter(([score]) => score);
  const pages = found.sort((a, b) => b[0] - a[0] || b[1].use - a[1].use).map(([, entry]) => entry.page);
  const folder = pageAround(`${query.replace(/^\.\/|\/$/g, "")}/`);
  return folder?.parent && (query.includes("/") || !pages.length) ? [...new Set([folder, ...pages])] : pages;
}

// How many letters must be added, dropped or changed to make one word of the other.
function editDistance(first, second) {
  let row = [...Array(second.length + 1).keys()];
  for (const letter of first) {
    const next = [row[0] + 1];
    for (let at = 0; at < second.length; at++) next.push(Math.min(row[at] + (letter !== second[at]), row[at + 1] + 1, next[at] + 1));
    row = next;
  }
  return row.at(-1);
}

function pagesNear(query) {
  const lastPart = (text) => text.slice(text.lastIndexOf(text.includes("/") ? "/" : ".") + 1);
  const wanted = lastPart(query.toLowerCase());
  const most = wanted.length > 4 ? 2 : 1;
  const near = searchable().filter(({ name }) => Math.abs(lastPart(name).length - wanted.length) <= most)
    .map((entry) => [editDistance(lastPart(entry.name), wanted), entry]).filter(([distance]) => distance <= most);
  return near.sort((a, b) => a[0] - b[0] || b[1].use - a[1].use).slice(0, MOST_SUGGESTIONS).map(([, entry]) => entry.page);
}

function matchElements(query) {
  const [atLine, pages] = [rowAtLine(query), pagesMatching(query)];
  const rowOf = (page) => ({ ...pageRow(page), label: page.modules ? page.id : page.label });
  if (atLine.length || pages.length) {
    const rest = pages.length > MOST_MATCHES && html("p", {}, `${MOST_MATCHES} of ${pages.length.toLocaleString("en")} shown`);
    return [...[...atLine, ...pages.slice(0, MOST_MATCHES).map(rowOf)].map(rowElement), rest].filter(Boolean);
  }
  const near = pagesNear(query);
  return [html("p", {}, `Nothing in this page is named so.${near.length ? " Did you mean:" : ""}`), ...near.map(rowOf).map(rowElement)];
}

function enableSearch(input, matches) {
  let chosen = 0;
  const choose = (position) => {
    const rows = [...matches.querySelectorAll(".row")];
    chosen = Math.max(0, Math.min(position, rows.length - 1));
    rows.forEach((row, index) => row.classList.toggle("chosen", index === chosen));
    rows[chosen]?.scrollIntoView({ block: "nearest" });
  };
  input.addEventListener("input", () => {
    const query = input.value.trim();
    matches.hidden = !query;
    matches.replaceChildren(...(query ? matchElements(query) : []));
    choose(0);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault(); // or the caret would jump
      choose(chosen + step);
    }
    if (event.key === "Enter" && !event.isComposing && !matches.hidden) matches.querySelector(".chosen")?.click();
    if (event.key === "Escape") matches.hidden = true;
  });
  addEventListener("click", (event) => {
    if (event.target.closest("#matches a")) {
      input.value = "";
      input.blur();
    }
    matches.hidden = event.target !== input || !input.value;
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}
