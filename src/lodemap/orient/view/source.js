// Shows the source of a file or a symbol. A name is a link exactly where lodemap has linked it.

const FIRST_LINES = 400;

function linkedText(text, links) {
  const characters = [...text];
  const pieces = [];
  let done = 0;
  for (const { column, length, to } of links.toSorted((a, b) => a.column - b.column)) {
    if (column < done) continue; // another target of the same site
    const name = characters.slice(column, column + length).join("");
    pieces.push(characters.slice(done, column).join(""), html("a", { href: addressOf(to), title: placeOf(to) }, name));
    done = column + length;
  }
  return [...pieces, characters.slice(done).join("")];
}

function showSource(symbol, marked) {
  document.body.classList.add("reading");
  const [{ file }, reader] = [symbol, byId("reader")];
  if (file.text === null) {
    reader.replaceChildren(html("p", {}, project.note));
    return;
  }
  const links = Map.groupBy(linksFrom(file).filter((link) => link.length), (link) => link.line);
  const lineElement = (number) => {
    const classes = [number === marked && "marked", file.brokenLines?.has(number) && "broken"].filter(Boolean).join(" ");
    return html("div", { "data-line": number, class: classes }, linkedText(linesOf(file)[number - 1] ?? "", links.get(number) ?? []));
  };
  const numbers = Array.from({ length: symbol.last - symbol.first + 1 }, (_, index) => symbol.first + index);
  const first = Math.max(FIRST_LINES, marked - symbol.first + 50);
  reader.replaceChildren(html("pre", { class: "source" }, gradually("source", numbers, first, lineElement)));
  reader.scrollTop = 0;
  reader.querySelector(".marked")?.scrollIntoView({ block: "center" });
}
