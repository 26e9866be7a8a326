import { missingMembers } from "../globals/missing";
import * as host from "../host/process";
import process from "./process";

const windows = host.platform === "win32";
const homedir = () => (windows ? process.env.USERPROFILE : process.env.HOME) ?? "";

export default {
  EOL: windows ? "\r\n" : "\n",
  arch: () => host.arch,
  availableParallelism: () => host.cpus,
  endianness: () => "LE",
  homedir,
  hostname: () => host.hostname(),
  platform: () => host.platform,
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || "/tmp").replace(/(.)[\\/]$/, "$1"),
  type: () => (windows ? "Windows_NT" : host.platform[0].toUpperCase() + host.platform.slice(1)),
  userInfo: () => ({
    username: process.env.USER ?? process.env.USERNAME ?? "",
    homedir: homedir(),
    shell: process.env.SHELL ?? null,
  }),
  ...missingMembers("os", "cpus freemem loadavg networkInterfaces release totalmem uptime version"),
};
