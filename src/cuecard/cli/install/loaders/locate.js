import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const WHERE = "import json, cuecard.hosts as hosts; print(json.dumps(hosts.__path__[0]))";
const missing = (host) => `Cuecard is off: ${python} no longer has it. Install it again, then run: cuecard install ${host}`;

/** A module of the package, or null if Cuecard is gone. An upgrade of Python moves the package. */
async function load(file) {
  if (!existsSync(python)) return null;
  if (!existsSync(join(hosts, file))) {
    try {
      hosts = JSON.parse(execFileSync(python, ["-P", "-c", WHERE], { stdio: "pipe", windowsHide: true }));
    } catch {
      return null;
    }
  }
  return import(pathToFileURL(join(hosts, file)).href);
}
