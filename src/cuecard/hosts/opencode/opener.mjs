// Opens a card's link or file, and fills the clipboard, on the TUI's own machine, and with its environment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { Client } from "../extension/client.mjs";

function ask(python, method, params, cwd) {
  const client = new Client({ command: [python, "-P", "-m", "cuecard.hosts.opencode"], cwd });
  return client.request(method, params).finally(() => client.close());
}

export async function copy({ text }, python, renderer) {
  renderer.copyToClipboardOSC52?.(text);
  await ask(python, "copy", { text });
}

export async function open({ target, folder }, python, renderer) {
  // A remote server's folder is not on this machine.
  const cwd = existsSync(folder) ? folder : undefined;
  const { command, trouble } = await ask(python, "launch", { target }, cwd);
  if (trouble) throw new Error(trouble);
  if (command.length === 0) return;
  await renderer.suspend();
  try {
    await once(spawn(command[0], command.slice(1), { cwd, stdio: "inherit" }), "exit");
  } finally {
    await renderer.resume();
  }
}
