// The review that `view --changes` adds: what is broken, changed and untested, and how far that reaches.

const STATUSES = ["broken", "changed", "reached"]; // the gravest first

function markChanges({ broken, results, dependents }) {
  document.body.classList.add("has-changes");
  byId("to-changes").hidden = false;
  [broken, results, dependents].forEach((rows, gravity) => {
    for (const file of rows.map((row) => project.pages.get(row.path))) if (file) file.status ??= STATUSES[gravity];
  });
  for (const { path, line } of broken) {
    const file = project.pages.get(path);
    if (file) (file.brokenLines ??= new Set()).add(line);
  }
}

function statusOf(page) {
  return STATUSES.find((status) => page.files.some((file) => file.status === status)) ?? "";
}

// A row of the review leads to its line, if that file is in the page.
function reviewRow({ path, line, change }, label, code) {
  const file = change !== "deleted" && project.pages.get(path);
  return { label, place: `${path}:${line}`, address: file && addressOf(symbolAt(file, line), { line }), code };
}

function titled(title, total) {
  return total ? `${title}: ${total.toLocaleString("en")}` : title;
}

function showChanges() {
  const review = project.changes;
  const untested = review.results.filter((row) => row.is_untested);
  const nameOf = (row) => row.name || row.path.split("/").pop();
  showPanel(project.root, "Changes", review.notes.join(" "),
    section(titled("Broken", review.broken_total), review.broken, (row) => reviewRow(row, row.why, row.text), "Nothing, as far as can be proven."),
    section(titled("Untested", untested.length), untested, (row) => reviewRow(row, nameOf(row))),
    section(titled("Changed", review.total), review.results, (row) => reviewRow(row, `${row.change} ${nameOf(row)}`, row.signatures.join(" → "))),
    section(titled("Routes and RPCs", review.endpoints_total), review.endpoints, (row) => reviewRow(row, `${row.change} ${row.name}`)),
    section(titled("Dependents", review.dependents_total), review.dependents, (row) => reviewRow(row, `${nameOf(row)} uses ${row.on}`)),
    section(titled("Tests to run", review.tests_total), review.tests, (path) => ({ label: path }), "No test is known to reach these changes."));
  drawModule(project.root);
}
