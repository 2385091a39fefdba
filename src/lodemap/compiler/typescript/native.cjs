// TypeScript 7, a program of its own that its package talks to. It ends when this process does.
"use strict";

const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

async function load(library, files) {
  const own = createRequire(library);
  const { version } = own("typescript/package.json");
  if (version.startsWith("7.0.")) throw new Error(`TypeScript ${version} has no stable API; install 7.1 or later`);
  const part = (name) => import(pathToFileURL(own.resolve(`typescript/${name}`)));
  const [{ API, SymbolFlags }, { SyntaxKind }, { serverFS }] = await Promise.all(["sync", "ast", "fs"].map(part));
  const nothing = { files: [], directories: [], symlinks: undefined };
  const api = new API({
    cwd: files.root,
    runExternalCode: false,
    fs: {
      fileExists: files.fileExists,
      directoryExists: files.directoryExists,
      // The text crosses as UTF-8 and loses its BOM, so stand-ins keep every name in its place.
      readFile: (name) => files.readFile(name)?.replace(/^\ufeff/, "\u200b").replace(/[\udc80-\udcff]/gu, "?"),
      getAccessibleEntries: (name) => (files.mayRead(name) ? serverFS.useOS : nothing),
      realpath: serverFS.useOS,
      stat: serverFS.useOS,
      writeFile: serverFS.noop,
      removeFile: serverFS.noop,
    },
  });
  let snapshot = api.createSnapshot();
  const open = new Map(); // each project's id and roots, by the name of its config

  function advance(changes) {
    const previous = snapshot;
    snapshot = previous.update({ ...changes, ensurePrograms: true });
    previous.dispose();
  }

  function release(name) {
    advance(name ? { closeProjects: [name] } : { removePrograms: [open.get(name).id] });
    open.delete(name);
  }

  function looseProgram(roots, compilerOptions) {
    const { options } = api.parseJsonConfigFileContent({ compilerOptions, files: [] }, { configDirectory: files.root });
    return { rootFiles: [...roots], compilerOptions: options };
  }

  function projectOf({ name, roots, options }) {
    if (!name && open.has(name) && open.get(name).roots !== roots) release(name);
    if (!open.has(name)) {
      advance(name ? { openProjects: [name] } : { createPrograms: [looseProgram(roots, options)] });
      const { id } = name ? snapshot.getConfiguredProject(name) : snapshot.operation.createdPrograms[0];
      open.set(name, { id, roots });
    }
    return snapshot.getProject(open.get(name).id);
  }

  return {
    SyntaxKind,
    SymbolFlags,
    release,
    parseConfig: (name) => api.parseConfigFile(name),
    update: (fileNotifications) => advance({ fileNotifications }),
    program(config) {
      const project = projectOf(config);
      return {
        checker: project.checker,
        sourceFile: (name) => project.program.getSourceFile(name),
        symbolsAt: (nodes) => project.checker.getSymbolAtLocation(nodes),
        fileOf: (handle) => files.spelling(handle.path),
        nodeOf: (handle) => handle.resolve(project),
      };
    },
  };
}

module.exports = { load };
