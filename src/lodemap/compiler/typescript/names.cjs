// What the names at some positions of a file mean. A verdict is a list of [path, byte] (the names of declarations in
// the project; -1 for a whole file), "external", "local" (declared where lodemap does not look) or null (unknown).
"use strict";

const { firstAtLeast } = require("./files.cjs");

function verdictsAt(compiler, program, files, name, positions) {
  const source = program.sourceFile(name);
  const units = positions.map((byte) => files.toUnit(name, byte));
  const nodes = source ? identifiersAt(compiler, source, units) : new Map();
  const symbols = program.symbolsAt([...nodes.values()]);
  const verdicts = [null];
  const numbers = new Map([[undefined, 0]]);
  const byUnit = new Map();
  [...nodes].forEach(([unit, node], index) => {
    const symbol = meant(compiler, program.checker, node, symbols[index]);
    if (!numbers.has(symbol)) numbers.set(symbol, verdicts.push(verdictOf(compiler, program, files, symbol)) - 1);
    byUnit.set(unit, numbers.get(symbol));
  });
  return { verdicts, sites: units.map((unit) => byUnit.get(unit) ?? 0) };
}

// `units` are in order, so a node is entered only if one of them lies in it.
function identifiersAt({ SyntaxKind }, source, units) {
  const found = new Map();
  const hasTypesInComments = !/\.[cm]?tsx?$/.test(source.fileName);
  const visit = (node) => {
    if (!(units[firstAtLeast(units, node.pos)] < node.end)) return;
    if (node.kind === SyntaxKind.Identifier || node.kind === SyntaxKind.PrivateIdentifier) {
      found.set(node.getStart(source), node);
    } else {
      if (hasTypesInComments) node.jsDoc?.forEach(visit);
      node.forEachChild(visit);
    }
  };
  visit(source);
  return found;
}

// In `{ name }` the compiler gives the property or variable that is declared, and lodemap asks for what is read.
function meant({ SyntaxKind }, checker, node, symbol) {
  const { parent } = node;
  if (parent.kind === SyntaxKind.ShorthandPropertyAssignment && parent.name === node) {
    return checker.getShorthandAssignmentValueSymbol(parent);
  }
  const isTaken = parent.kind === SyntaxKind.BindingElement && parent.name === node && !parent.propertyName;
  if (isTaken && parent.parent.kind === SyntaxKind.ObjectBindingPattern) {
    return checker.getPropertyOfType(checker.getTypeAtLocation(parent.parent), node.text);
  }
  return symbol;
}

function verdictOf({ SymbolFlags, SyntaxKind }, program, files, named) {
  const symbol = named.flags & SymbolFlags.Alias ? program.checker.getAliasedSymbol(named) : named;
  const declarations = symbol.declarations ?? [];
  if (!declarations.length) return null;
  const own = declarations.filter((declaration) => files.texts.has(program.fileOf(declaration)));
  const isLibrarys = declarations.some((each) => !own.includes(each) && files.isLibrary(program.fileOf(each)));
  // A project may add to a library's interface, which does not make `Promise` or `Window` its own.
  const isAddedTo = isLibrarys && symbol.flags & (SymbolFlags.Interface | SymbolFlags.Module);
  if (!own.length || isAddedTo) return isLibrarys ? "external" : "local";
  const places = [];
  for (const declaration of own) {
    const name = program.fileOf(declaration);
    const node = program.nodeOf(declaration);
    if (node.kind === SyntaxKind.SourceFile) places.push([files.pathOf(name), -1]);
    else if (!standsInForFiles(SyntaxKind, node)) {
      const declared = node.name ?? node.left?.name; // JavaScript declares by assigning
      if (declared) places.push([files.pathOf(name), files.toByte(name, declared.getStart())]);
    }
  }
  return places;
}

// `declare module "*.vue"` says nothing about which component is meant.
function standsInForFiles(SyntaxKind, node) {
  for (let outer = node; outer; outer = outer.parent) {
    if (outer.kind === SyntaxKind.ModuleDeclaration && outer.name.text.includes("*")) return true;
  }
  return false;
}

module.exports = { verdictsAt };
