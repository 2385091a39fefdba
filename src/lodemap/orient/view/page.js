// Shows what the address names, and brings back how it was left when the history returns to it.

const leftStates = new Map(); // by entry in the history
let shownEntry;

function showMissing(id) {
  const [path, label] = id.split("#");
  const name = (label ?? path).replace(/[(~].*|[/+]+$/, "");
  const likely = new Set([...pagesMatching(name).slice(0, MOST_SUGGESTIONS), ...pagesNear(name), project.pages.get(path) ?? project.root]);
  showPanel(project.root, "Not in this page", `${id} may have been renamed, moved or removed since the link was made.`,
    section("Perhaps", [...likely], (page) => pageRow(page)));
  drawModule(project.root);
}

function showAddress() {
  const [written, query] = location.hash.slice(1).split("?");
  const id = new URLSearchParams(`id=${written.replaceAll("+", "%2B")}`).get("id"); // this decoding never throws
  const options = new URLSearchParams(query);
  const pageWith = (wanted) => project.pages.get(wanted || "/") ?? (wanted.endsWith("/") ? pageAround(wanted) : undefined);
  const [page, usedId] = [pageWith(id), options.get("uses")];
  if (!id && project.changes) showChanges();
  else if (!page) showMissing(id);
  else if (usedId && !(page.files && pageWith(usedId)?.files)) showMissing(usedId);
  else if (usedId) showWhy(page, pageWith(usedId));
  else (page.modules ? showModule : page.members ? showFile : showSymbol)(page, Number(options.get("line")));
}

function showEntry() {
  const scrolled = [byId("panel"), byId("reader"), document.scrollingElement];
  leftStates.set(shownEntry, { camera, opened: [...openedLists], tops: scrolled.map((each) => each.scrollTop) });
  if (!history.state) history.replaceState(Math.random(), "");
  const state = leftStates.get((shownEntry = history.state));
  openedLists.clear();
  state?.opened.forEach((name) => openedLists.add(name));
  document.scrollingElement.scrollTop = 0;
  showAddress();
  if (!state) return;
  moveCamera(state.camera);
  scrolled.forEach((each, index) => (each.scrollTop = state.tops[index]));
}

unpack().then((data) => {
  loadProject(data);
  if (project.changes) markChanges(project.changes);
  history.scrollRestoration = "manual";
  enableZoom(byId("picture"));
  enableSearch(byId("search"), byId("matches"));
  addEventListener("hashchange", showEntry);
  // A phone's height changes as its address bar hides, which is no reason to draw again.
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== innerWidth && !document.body.classList.contains("reading")) showAddress();
    width = innerWidth;
  });
  showEntry();
});
