// The lists beside the picture or the source: of a module, a file, a symbol, or the reasons for a dependency.

const FIRST_ROWS = 12;
const MOST_USED = 100;

// `ifEmpty` is said in place of no rows. Without it, the section is left out.
function section(title, items, rowOf, ifEmpty) {
  if (!items.length) return ifEmpty && html("section", {}, html("h2", {}, title), html("p", {}, ifEmpty));
  return html("section", {}, html("h2", {}, title), gradually(title, items, FIRST_ROWS, (item) => rowElement(rowOf(item))));
}

function showPanel(page, title, subtitle, ...sections) {
  const stepElement = (step) => html("a", { href: addressOf(step) }, step.shortLabel ?? step.label);
  byId("trail").replaceChildren(...trailOf(page).map(stepElement));
  document.title = `${title} · lodemap`;
  byId("panel").replaceChildren(html("h1", {}, title), html("p", {}, subtitle), ...sections.filter(Boolean));
  byId("panel").scrollTop = 0;
}

function pageRow(page, place = placeOf(page)) {
  return { label: page.label, place, address: addressOf(page) };
}

function siteRow({ from, line, message }) {
  const path = message?.path ?? from.file.path;
  const isDrawn = path === from.file.path; // a generated client is not
  return {
    label: from.members ? path.split("/").pop() : from.label,
    place: `${message ? `${message.by}, ` : ""}${path}:${line}`,
    address: isDrawn && addressOf(from, { line }),
    code: isDrawn && linesOf(from.file)[line - 1]?.trim().slice(0, 160),
  };
}

// One for each line.
function sitesOf(links) {
  return [...new Map(links.map((link) => [`${link.from.file.path}:${link.line}`, link])).values()];
}

function whyAddress(user, used) {
  return addressOf(user, { uses: used.id });
}

function neighbourSections(page) {
  const rowOf = (addressFor) => ({ page: other, weight, files, by }) => ({
    label: other.parent === page.parent ? other.shortLabel : other.id.replace(/\+$/, " and others"),
    place: [...by, counted(weight, "reference"), ...(other.modules ? [counted(files.size, "file")] : [])].join(", "),
    address: addressFor(other),
  });
  return [
    section("Uses", neighboursOf(page, "uses"), rowOf((other) => whyAddress(page, other)), "Nothing else in this page."),
    section("Used by", neighboursOf(page, "usedBy"), rowOf((other) => whyAddress(other, page)), "Nothing else in this page."),
  ];
}

function usersOf(symbol) {
  return (symbol.userCount ??= new Set(symbol.incoming.map((link) => link.from.file)).add(symbol.file).size - 1);
}

function showModule(module) {
  const parts = module.modules.toSorted((a, b) => b.users - a.users || b.lines - a.lines);
  const used = module.files.flatMap((file) => file.members).filter((symbol) => symbol.kind !== "constructor" && usersOf(symbol));
  showPanel(module, module.label, `${placeOf(module)}, ${counted(module.lines, "line")}`,
    section("Parts, most used first", parts, (part) => (
      { label: part.shortLabel, place: `used by ${counted(part.users, "file")}`, address: addressOf(part) }
    )),
    ...(module.parent ? neighbourSections(module) : []),
    section("Most used symbols", used.sort((a, b) => usersOf(b) - usersOf(a)).slice(0, MOST_USED), (symbol) => (
      pageRow(symbol, `by ${counted(usersOf(symbol), "file")}`)
    )));
  drawModule(module);
}

function showWhy(user, used) {
  const targets = new Set(used.files);
  const links = user.files.flatMap(linksFrom).filter((link) => targets.has(link.to.file) && link.from.file.uses.has(link.to.file));
  const linesWithNames = new Set(links.filter((link) => !link.to.members).map((link) => `${link.from.file.path}:${link.line}`));
  const telling = links.filter((link) => !link.to.members || !linesWithNames.has(`${link.from.file.path}:${link.line}`));
  const bySymbol = [...Map.groupBy(telling, (link) => link.to)].map(([symbol, its]) => [symbol, sitesOf(its)]);
  bySymbol.sort((a, b) => b[1].length - a[1].length);
  const around = trailOf(user).findLast((step) => step.modules && trailOf(used).includes(step));
  showPanel(around, `Why ${user.shortLabel} uses ${used.shortLabel}`, "",
    section("From and to", [user, used], (page) => pageRow(page)),
    section("Symbols", bySymbol, ([symbol, sites]) => pageRow(symbol, counted(sites.length, "line")), "It does not, in this page."),
    section("Lines", sitesOf(bySymbol.flatMap(([, sites]) => sites)), siteRow));
  drawModule(around, around.edges.find((edge) => trailOf(user).includes(edge.from) && trailOf(used).includes(edge.to)));
}

function showFile(file, marked) {
  showPanel(file, file.label, placeOf(file),
    section("Defines", file.members, (symbol) => pageRow(symbol, `${symbol.kind}, line ${symbol.line}`)),
    ...neighbourSections(file));
  showSource(file, marked);
}

function showSymbol(symbol, marked) {
  const callers = sitesOf(symbol.incoming.filter((link) => link.isCall));
  const callees = [...new Set(symbol.outgoing.filter((link) => link.isCall).map((link) => link.to))];
  const isCalled = ["function", "method", "constructor", "macro"].includes(symbol.kind);
  const name = symbol.label.split(".").pop();
  showPanel(symbol, symbol.label, `${symbol.kind} in ${placeOf(symbol)}`,
    section("Callers", callers, siteRow, isCalled && "None in this page."),
    symbol.unshown && html("p", { class: "unshown" },
      `Not shown: ${counted(symbol.unshown, "call")} of the name ${name}, in tests or other files outside this page, `,
      `or with no sure target. "lodemap callers ${symbol.label}" says which mean this one.`),
    section("Callees", callees, (callee) => pageRow(callee), isCalled && "None in this page."),
    section("Other references", sitesOf(symbol.incoming.filter((link) => !link.isCall)), siteRow, !isCalled && "None in this page."),
    section("Members", symbol.file.members.filter((member) => member.label.startsWith(`${symbol.label}.`)), (member) => (
      pageRow(member, `${member.kind}, line ${member.line}`)
    )));
  showSource(symbol, marked);
}
