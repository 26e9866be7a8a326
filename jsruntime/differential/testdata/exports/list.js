// Prints the exports of the npm packages that its arguments name, which must be installed in the working directory.
// Each line has a package and its version, a namespace in it, and the names that the namespace holds.
const { createRequire } = require("node:module");
const path = require("node:path");

const load = createRequire(path.join(process.cwd(), "index.js"));

function isNamespace(value) {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Reading a class or a function loads its file, which for all of them would take minutes. */
function mayBeNamespace(name) {
  return /^[a-z]/.test(name) && !/^get[A-Z]/.test(name);
}

/** The objects in these are settings and constants, and hold no more exports. */
function holdsValues(trail) {
  return ["config", "runtime", "classic"].includes(trail.at(-1));
}

function print(label, namespace, trail) {
  const names = Object.keys(namespace).filter((name) => !name.startsWith("_"));
  if (names.length > 0) {
    console.log(label, `.${trail.join(".")}`, names.toSorted().join(" "));
  }
  for (const name of names.filter(mayBeNamespace).toSorted()) {
    if (!holdsValues(trail) && isNamespace(namespace[name])) {
      print(label, namespace[name], [...trail, name]);
    }
  }
}

for (const name of process.argv.slice(2)) {
  const version = load(`${name}/package.json`).version.replace(/^v/, "");
  print(`${name}@${version}`, load(name), []);
}
