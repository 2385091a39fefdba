// TypeScript 5 and 6, a library. It is used without its language service, which is what loads plugins.
"use strict";

const { posix } = require("node:path");

function load(library, files) {
  const ts = require(library);
  if (parseInt(ts.version) < 5) throw new Error(`TypeScript ${ts.version} is too old; 5.0 is the oldest that works`);
  const registry = ts.createDocumentRegistry();
  const sources = new Map(); // by name, and then by the options that affect parsing and binding
  const programs = new Map();

  const configHost = {
    useCaseSensitiveFileNames: ts.sys.useCaseSensitiveFileNames,
    getCurrentDirectory: () => files.root,
    fileExists: files.fileExists,
    readFile: files.readFile,
    readDirectory: (folder, extensions, excludes, includes, depth) => {
      const inside = includes.filter((each) => files.mayRead(posix.join(/^(\w:)?\//.test(each) ? "" : folder, each)));
      return inside.length ? ts.sys.readDirectory(folder, extensions, excludes, inside, depth) : [];
    },
    onUnRecoverableConfigFileDiagnostic() {},
  };
  const parseConfig = (name) => ts.getParsedCommandLineOfConfigFile(name, undefined, configHost);

  function hostFor(options) {
    const settings = registry.getKeyForCompilationSettings(options);
    return {
      ...ts.createCompilerHost(options),
      getCurrentDirectory: () => files.root,
      fileExists: files.fileExists,
      directoryExists: files.directoryExists,
      readFile: files.readFile,
      writeFile() {},
      getParsedCommandLine: parseConfig,
      useSourceOfProjectReferenceRedirect: () => true, // as editors do, so that nothing has to be built first
      jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeInfo,
      getSourceFile(name, how) {
        if (!sources.has(name)) sources.set(name, new Map());
        const [parsed, key] = [sources.get(name), `${settings} ${how.impliedNodeFormat}`];
        if (!parsed.has(key)) {
          const text = files.readFile(name);
          parsed.set(key, text === undefined ? undefined : ts.createSourceFile(name, text, how));
        }
        return parsed.get(key);
      },
    };
  }

  function build({ roots, parsed, options: written }, oldProgram) {
    const options = parsed?.options ?? ts.convertCompilerOptionsFromJson(written, files.root).options;
    const { projectReferences } = parsed ?? {};
    const host = hostFor(options);
    const program = ts.createProgram({ rootNames: [...roots], options, projectReferences, host, oldProgram });
    const checker = program.getTypeChecker();
    return {
      program,
      checker,
      sourceFile: (name) => [program.getSourceFile(name)].find((source) => source?.fileName === name),
      symbolsAt: (nodes) => nodes.map((node) => checker.getSymbolAtLocation(node)),
      fileOf: (declaration) => declaration.getSourceFile().fileName,
      nodeOf: (declaration) => declaration,
    };
  }

  return {
    SyntaxKind: ts.SyntaxKind,
    SymbolFlags: ts.SymbolFlags,
    parseConfig,
    release: (name) => programs.delete(name),
    update({ created, changed, deleted }) {
      [...created, ...changed, ...deleted].forEach((name) => sources.delete(name));
      if (created.length || deleted.length) programs.clear(); // any import may now lead elsewhere
      programs.forEach((built) => (built.isStale ||= changed.some(built.sourceFile)));
    },
    program(config) {
      const built = programs.get(config.name);
      if (!built || built.isStale) programs.set(config.name, build(config, built?.program));
      return programs.get(config.name);
    },
  };
}

module.exports = { load };
