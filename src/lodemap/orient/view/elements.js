// Makes elements. A string among the children is always text, never markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function sum(items, valueOf) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

// A row is {label, place}, and perhaps an address and a line of code.
function rowElement({ label, place, address, code }) {
  return html(address ? "a" : "div", address ? { class: "row", href: address } : { class: "row" },
    html("span", { class: "name" }, label),
    html("span", { class: "detail" }, place),
    code && html("code", {}, code));
}

const openedLists = new Set(); // by name; `page.js` keeps it for each entry in the history

// The first items, and a button that adds the rest.
function gradually(name, items, first, elementOf) {
  if (items.length <= first || openedLists.has(name)) return items.map(elementOf);
  const button = html("button", {}, `Show ${(items.length - first).toLocaleString("en")} more`);
  button.addEventListener("click", () => {
    openedLists.add(name);
    button.replaceWith(filled(new DocumentFragment(), {}, items.slice(first).map(elementOf)));
  });
  return [...items.slice(0, first).map(elementOf), button];
}
