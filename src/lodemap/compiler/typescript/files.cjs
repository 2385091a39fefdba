// The compiler's view of the disk: the project's source as lodemap indexed it, the rest of the project's folder,
// installed packages, and nothing else.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const slashed = (name) => name.replaceAll(path.sep, "/");

class Files {
  #read = new Set();
  #reported = 0;
  #offsets = new Map();
  #byLowerCase = new Map();

  constructor(root, library) {
    this.root = slashed(root) + "/";
    this.home = slashed(path.dirname(library)) + "/";
    this.texts = new Map();
  }

  nameOf(relative) {
    return this.root + relative;
  }

  pathOf(name) {
    return name.slice(this.root.length);
  }

  // Where the file system ignores case, the compiler knows files by their names in lower case.
  spelling(key) {
    return this.texts.has(key) ? key : (this.#byLowerCase.get(key) ?? key);
  }

  update(texts) {
    const changes = { created: [], changed: [], deleted: [] };
    for (const [relative, text] of Object.entries(texts)) {
      const name = this.nameOf(relative);
      changes[text === null ? "deleted" : this.texts.has(name) ? "changed" : "created"].push(name);
      if (text === null) this.texts.delete(name);
      else this.texts.set(name, text);
      this.#offsets.delete(name);
      this.#byLowerCase.set(name.toLowerCase(), name);
    }
    return changes;
  }

  isLibrary(name) {
    const below = name.startsWith(this.root) ? this.root.length - 1 : 0; // the project may itself be in node_modules
    return name.startsWith(this.home) || name.includes("/node_modules/", below);
  }

  mayRead(name) {
    return (name + "/").startsWith(this.root) || this.isLibrary(name + "/");
  }

  fileExists = (name) => this.texts.has(name) || (this.mayRead(name) && Boolean(status(name)?.isFile()));

  directoryExists = (name) => {
    const exists = Boolean(status(name)?.isDirectory());
    if (!exists) this.#read.add(name);
    return exists;
  };

  readFile = (name) => {
    if (this.texts.has(name)) return this.texts.get(name);
    if (!this.fileExists(name) || !this.mayRead(slashed(fs.realpathSync(name)))) return undefined;
    if (!name.startsWith(this.home)) this.#read.add(name);
    return fs.readFileSync(name, "utf8");
  };

  takeRead() {
    const fresh = this.#read.size > this.#reported ? [...this.#read].slice(this.#reported) : [];
    this.#reported = this.#read.size;
    return fresh;
  }

  // The compiler counts UTF-16 units, and lodemap bytes.
  toByte(name, unit) {
    return this.#offsetsOf(name)?.[unit] ?? unit;
  }

  toUnit(name, byte) {
    const offsets = this.#offsetsOf(name);
    return offsets ? firstAtLeast(offsets, byte) : byte;
  }

  #offsetsOf(name) {
    if (!this.#offsets.has(name)) {
      const text = this.texts.get(name);
      this.#offsets.set(name, /[^\0-\x7f]/.test(text) ? byteOffsets(text) : undefined);
    }
    return this.#offsets.get(name);
  }
}

// A byte that was not valid UTF-8 arrives as a lone low surrogate, so a pair is counted as three bytes and one.
function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let unit = 0; unit < text.length; unit++) {
    const code = text.charCodeAt(unit);
    offsets[unit + 1] = offsets[unit] + (code < 0x80 || (code >= 0xdc00 && code < 0xe000) ? 1 : code < 0x800 ? 2 : 3);
  }
  return offsets;
}

function firstAtLeast(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function status(name) {
  try {
    return fs.statSync(name, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

module.exports = { Files, firstAtLeast };
