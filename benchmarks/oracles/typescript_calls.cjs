// Prints each call that TypeScript binds, in a folder of TypeScript or JavaScript: path, line, column, name and right targets.
// Usage: node typescript_calls.cjs FOLDER
//
// The folder is compiled without its config, and imports may start at it. A call of a local variable or a parameter has
// no row. Columns count from 0, and a target is `path:line`, or `-` outside the folder.
const path = require("path");
const ts = require("typescript");

const root = path.resolve(process.argv[2]);
const names = ts.sys.readDirectory(root, [".ts", ".tsx", ".js", ".jsx"]);
const program = ts.createProgram(names, { allowJs: true, strict: true, baseUrl: root, target: ts.ScriptTarget.ESNext });
const checker = program.getTypeChecker();

const relative = (node) => path.relative(root, node.getSourceFile().fileName).replaceAll(path.sep, "/");
const start = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
const isOurs = (node) => !relative(node).startsWith("..");
const place = (node) => `${relative(node)}:${start(ts.getNameOfDeclaration(node) ?? node).line + 1}`;

function isLocal(node) {
  if (ts.isParameter(node)) return !ts.isParameterPropertyDeclaration(node, node.parent);
  return ts.isBindingElement(node) || (ts.isVariableDeclaration(node) && ts.findAncestor(node, ts.isFunctionLike));
}

function print(call, name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = [...(symbol?.declarations ?? [])];
  if (!declarations.length || declarations.some(isLocal)) return;
  const constructor = ts.isNewExpression(call) && checker.getResolvedSignature(call)?.declaration;
  if (constructor) declarations.push(constructor);
  const targets = new Set(declarations.filter(isOurs).map(place));
  const { line, character } = start(name);
  console.log([relative(name), line + 1, character, name.text, [...targets].join(";") || "-"].join("\t"));
}

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    if (ts.isMemberName(name)) print(node, name);
  }
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter(isOurs).forEach(visit);
