// Answers lodemap's questions about names with the TypeScript compiler. Usage: node server.cjs LIBRARY ROOT
//
// A request is {texts: {path: text, or null once deleted}, path, positions}, with positions in bytes. Its reply is
// {verdicts, sites, read} or {error}: `sites` gives the number of each position's verdict (see names.cjs), and `read`
// what else was looked at on the disk.
"use strict";

const { createInterface } = require("node:readline");
const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");

// The compiler runs in a thread of its own, so that this one sees the parent go even in the middle of a long check.
function relay() {
  const resourceLimits = { stackSizeMb: 64, maxOldGenerationSizeMb: 8192, maxYoungGenerationSizeMb: 96 };
  const worker = new Worker(__filename, { workerData: process.argv.slice(2), resourceLimits, stdout: true });
  const reply = (line) => process.stdout.write(line + "\n");
  const leave = () => process.kill(process.pid, "SIGKILL"); // an orderly exit would wait for the worker
  worker.on("message", reply);
  worker.on("error", (error) => process.stdout.write(failure(error) + "\n", leave));
  createInterface({ input: process.stdin })
    .on("line", (line) => worker.postMessage(line))
    .on("close", leave);
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || leave(), 1000); // another child of the parent may hold the pipe open
}

function failure(error) {
  return JSON.stringify({ error: String(error?.message ?? error).split("\n")[0].slice(0, 200) });
}

async function serve(library, root) {
  const { Files } = require("./files.cjs");
  const { verdictsAt } = require("./names.cjs");
  const { Projects } = require("./projects.cjs");
  const files = new Files(root, library);
  const { load } = require(library.endsWith("typescript.js") ? "./classic.cjs" : "./native.cjs");
  const compiler = await load(library, files);
  const projects = new Projects(compiler, files);
  parentPort.on("message", (line) => {
    const { texts, path, positions } = JSON.parse(line);
    const changes = files.update(texts);
    if (Object.values(changes).some((names) => names.length)) projects.update(changes);
    const name = files.nameOf(path);
    const answer = verdictsAt(compiler, projects.programOf(name), files, name, positions);
    parentPort.postMessage(JSON.stringify({ ...answer, read: files.takeRead() }));
  });
}

if (isMainThread) relay();
else serve(...workerData);
