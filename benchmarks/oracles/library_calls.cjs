// Prints, as JSON, each call in a project whose name TypeScript binds to a declaration in node_modules.
// Usage: node library_calls.cjs PROJECT TSCONFIG...
const path = require("path");

const [folder, ...configs] = process.argv.slice(2);
const root = path.resolve(folder);
const ts = require(require.resolve("typescript", { paths: [root] }));
const relative = (file) => path.relative(root, file.fileName).replaceAll(path.sep, "/");
const isInstalled = (file) => file.fileName.includes("/node_modules/");
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;

const calls = [];
const done = new Set();
for (const config of configs) {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const parsed = ts.getParsedCommandLineOfConfigFile(path.join(root, config), {}, host);
  const program = ts.createProgram(parsed.fileNames, parsed.options);
  const checker = program.getTypeChecker();

  function note(name, file) {
    let symbol = checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    const files = declarations.map((each) => each.getSourceFile());
    // The language's own globals, such as Array and the DOM, are no library's.
    if (!files.length || !files.every(isInstalled) || files.some((each) => program.isSourceFileDefaultLibrary(each))) return;
    const { line, character } = file.getLineAndCharacterOfPosition(name.getStart());
    const places = declarations.map((each) => [relative(each.getSourceFile()), lineOf(each.name ?? each)]);
    calls.push({ path: relative(file), line: line + 1, col: character + 1, name: name.text, places });
  }

  for (const file of program.getSourceFiles()) {
    if (isInstalled(file) || file.isDeclarationFile || done.has(file.fileName)) continue;
    done.add(file.fileName);
    (function visit(node) {
      if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
        const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
        if (ts.isIdentifier(name)) note(name, file);
      }
      ts.forEachChild(node, visit);
    })(file);
  }
}
console.log(JSON.stringify(calls));
