// Runs programs one after another through Pulumi's own Node host, and writes what each asked of the engine.
//
//   node run.js JOBS.json TRACES.json
const fs = require("node:fs");
const util = require("node:util");

// The host imports its own command line for one exit code, and loading that would start it.
const commandLine = require.resolve("@pulumi/pulumi/cmd/run");
require.cache[commandLine] = { loaded: true, exports: { nodeJSProcessExitedAfterLoggingUserActionableMessage: 32 } };

const host = require("@pulumi/pulumi/cmd/run/run");
const config = require("@pulumi/pulumi/runtime/config");
const settings = require("@pulumi/pulumi/runtime/settings");
const state = require("@pulumi/pulumi/runtime/state");
const { Monitor } = require("./monitor");

// The host colours an error's stack, and Node 20 then loops for minutes on a path like node_modules/@pulumi/output.ts.
require("@pulumi/pulumi/cmd/run/error").defaultErrorMessage = (error) => String(error?.stack ?? error);

process.env.PULUMI_NODEJS_TYPESCRIPT = "true";
process.env.PULUMI_NODEJS_TRANSPILE_ONLY = "true";

/** Returns a function that undoes what the host and a program leave behind in the process. */
function checkpoint() {
  const globals = new Set(Object.keys(globalThis));
  const extensions = { ...require.extensions };
  const environment = { ...process.env };
  return () => {
    for (const event of ["uncaughtException", "unhandledRejection", "exit", "beforeExit"]) {
      process.removeAllListeners(event);
    }
    for (const key of Object.keys(globalThis).filter((name) => !globals.has(name))) {
      delete globalThis[key];
    }
    replaceContents(require.extensions, extensions);
    replaceContents(process.env, environment);
    globalThis.globalStore = undefined;
  };
}

function replaceContents(object, contents) {
  for (const key of Object.keys(object)) {
    delete object[key];
  }
  Object.assign(object, contents);
}

async function run(job) {
  const monitor = new Monitor(job.preview);
  const log = [];
  for (const method of ["log", "warn", "error"]) {
    console[method] = (...parts) => log.push(util.format(...parts));
  }
  settings.setMockOptions(monitor, "site", "dev", job.preview, "org");
  state.getStore().settings.options.rootDirectory = job.dir;
  config.setAllConfig({ ...job.config, ...job.secretConfig }, Object.keys(job.secretConfig ?? {}));
  await settings.awaitFeatureSupport();

  // The host reports a rejection of this promise itself, as it does any other that nothing handles.
  void host.run({ pwd: job.dir, _: [job.main || "."] }, ignore, ignore, () => false);
  await new Promise((resolve) => process.once("beforeExit", resolve));

  const failed = state.getStore().logErrorCount > 0 || !monitor.finished;
  settings.disconnectSync();
  return { ...monitor.trace, failed, log: log.join("\n") };
}

function ignore() {}

async function main(jobsFile, tracesFile) {
  const traces = [];
  for (const job of JSON.parse(fs.readFileSync(jobsFile, "utf8"))) {
    const restore = checkpoint();
    traces.push(await run(job));
    restore();
    // Node emits beforeExit again only if its loop has had more to do.
    await new Promise((resolve) => setImmediate(resolve));
  }
  fs.writeFileSync(tracesFile, JSON.stringify(traces));
}

void main(process.argv[2], process.argv[3]);
