// Which tsconfig each file belongs to. Files that none of them lists share one program with lenient options.
"use strict";

const fs = require("node:fs");
const { posix } = require("node:path");

const MOST_PROGRAMS = 6; // kept in memory at a time
const USUAL = ["tsconfig.json", "jsconfig.json"];
const LOOSE_OPTIONS = {
  allowJs: true,
  allowImportingTsExtensions: true,
  jsx: "preserve",
  module: "preserve",
  moduleDetection: "force", // or unrelated scripts would share their top-level names
  moduleResolution: "bundler",
  noEmit: true,
  strict: true,
  target: "esnext",
};

class Projects {
  #configs = new Map();
  #byFolder = new Map();
  #open = new Set();
  #loose;

  constructor(compiler, files) {
    this.compiler = compiler;
    this.files = files;
  }

  update(changes) {
    if (changes.created.length || changes.deleted.length) {
      this.#configs.clear();
      this.#byFolder.clear();
      this.#loose = undefined;
    }
    this.compiler.update(changes);
  }

  programOf(name) {
    const listing = this.#listing(name);
    if (listing) return this.#program(listing);
    const nearest = this.#around(posix.dirname(name)).find((config) => config.roots.size);
    if (nearest && this.#program(nearest).sourceFile(name)) return this.#program(nearest); // reached by an import
    this.#loose ??= {
      name: "",
      roots: new Set([...this.files.texts.keys()].filter((each) => !this.#listing(each))),
      options: LOOSE_OPTIONS,
    };
    return this.#program(this.#loose);
  }

  #program(config) {
    this.#open.delete(config.name);
    this.#open.add(config.name);
    if (this.#open.size > MOST_PROGRAMS) {
      const [oldest] = this.#open;
      this.#open.delete(oldest);
      this.compiler.release(oldest);
    }
    return this.compiler.program(config);
  }

  #listing(name) {
    return this.#around(posix.dirname(name)).find((config) => config.roots.has(name));
  }

  // Nearest first. In each folder: tsconfig.json, what it refers to, and then variants such as tsconfig.test.json.
  #around(folder) {
    if (!(folder + "/").startsWith(this.files.root)) return [];
    if (!this.#byFolder.has(folder)) {
      const entries = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
      const variants = entries.filter((entry) => /^[jt]sconfig\..+\.json$/.test(entry));
      const found = new Set();
      const add = (name) => {
        const config = this.#config(name);
        if (!config || found.has(config)) return;
        found.add(config);
        config.references.forEach((path) => add(path.endsWith(".json") ? path : posix.join(path, USUAL[0])));
      };
      [...USUAL, ...variants].forEach((entry) => add(posix.join(folder, entry)));
      this.#byFolder.set(folder, [...found, ...this.#around(posix.dirname(folder))]);
    }
    return this.#byFolder.get(folder);
  }

  #config(name) {
    if (!this.#configs.has(name)) {
      const parsed = this.files.fileExists(name) ? this.compiler.parseConfig(name) : undefined;
      const references = (parsed?.projectReferences ?? []).map((reference) => reference.path);
      this.#configs.set(name, parsed && { name, parsed, references, roots: new Set(parsed.fileNames) });
    }
    return this.#configs.get(name);
  }
}

module.exports = { Projects };
