// Doubles of omp's two native APIs, written from its source, around the real extension and real Python.
// Usage: node doubles.mjs described|reactive|plain PYTHON
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Extension } from "../../src/cuecard/hosts/extension/extension.mjs";

const [api, python] = process.argv.slice(2);
const host = {
  tools: {},
  handlers: {},
  said: [],
  written: [],
  blobs: new Set(),
  widgets: {},
  listeners: new Set(),
};
const editor = { handleInput() {} };
let focused = editor;

async function until(condition) {
  for (const deadline = Date.now() + 90_000; ; await new Promise((resolve) => setTimeout(resolve, 10))) {
    const found = condition();
    if (found) return found;
    assert(
      Date.now() < deadline,
      `in vain: ${condition}\n${screen()
        .map(({ k, p }) => `${k} ${JSON.stringify(p)}`)
        .join("\n")}`,
    );
  }
}

// Later 18.x: components describe plain nodes, and an event goes to the component that described its node.

const cx = { cols: 80, dark: true, supports: (kind) => kind !== "chart", feature: () => true };
const instances = new Map();

function described(child, owner, path = "") {
  if (child.render) {
    if (!instances.has(child)) instances.set(child, instances.size.toString(36));
    const node = child.describe?.(cx);
    if (!node) assert.equal(child.render(cx.cols), child.render(cx.cols), "unchanged rows are one array");
    assert.equal(node, child.describe?.(cx), "an unchanged component gives the same node");
    return described(node ?? { k: "rows", p: { lines: child.render(cx.cols) } }, child);
  }
  assert(!("id" in child));
  assert(cx.supports(child.k), `the terminal has no ${child.k}`);
  // The path in an event is not escaped, though a key may hold a slash.
  const below = (inner, index) => [path, inner.key ?? String(index)].filter(Boolean).join("/");
  return {
    id: `${instances.get(owner)}.${path}`,
    k: child.k,
    p: child.p ?? {},
    c: (child.c ?? []).map((inner, index) => described(inner, owner, below(inner, index))),
    owner,
    emit: (event) => owner.handleNativeEvent({ ...event, key: path }),
  };
}

// 19: only nodes made by `jsx` count, and a function is run again only after a signal that it read is set.

let reading;
function signal(value) {
  const readers = new Set();
  const read = () => (reading && readers.add(reading), value);
  read.set = (next) => {
    value = next;
    for (const reader of readers) reader.fresh = false;
  };
  return read;
}

class UiNode {
  constructor(kind, props, key) {
    Object.assign(this, { kind, props, key });
  }

  track(compute) {
    if (!this.fresh) {
      reading = this;
      this.value = compute();
      [this.fresh, reading] = [true, undefined];
    }
    return this.value;
  }
}

function reactive(node, id = "block") {
  if (node.render) return { id, k: "rows", p: { lines: node.render(80) }, c: [] };
  assert(node instanceof UiNode, "plain JSON nodes are refused");
  const { children = [], onEvent, paint, ...p } = node.props;
  if (paint) return { id, k: "rows", p: { lines: node.track(() => paint(78)) }, c: [] };
  const inner = [typeof children === "function" ? node.track(children) : children].flat();
  const c = inner.map((child, index) => reactive(child, `${id}/${child.key ?? index}`));
  return { id, k: node.kind, p, c, emit: (event) => onEvent({ ...event, key: id }) };
}

// The rest of omp

const size = { columns: 80, rows: 30 };
const tui =
  api === "described"
    ? {
        requestRender() {},
        terminal: { ...size, write: (text) => host.written.push(text) },
        getFocused: () => focused,
        setFocus(component) {
          if ("focused" in focused) focused.focused = false;
          focused = component;
          if ("focused" in focused) focused.focused = true;
        },
      }
    : { requestRender() {}, size: () => size, live: { native: api === "reactive" } };

const ctx = {
  mode: "tui",
  isIdle: () => true,
  hasPendingMessages: () => false,
  sessionManager: {
    getSessionId: () => "chat",
    getCwd: () => process.cwd(),
    getBranch: () => [],
    getHeader: () => ({}),
  },
  ui: {
    theme: api === "described" ? { isLight: true } : { dark: false },
    notify: (text) => assert.fail(text),
    // 19 runs a widget's factory when it next draws.
    setWidget(key, factory) {
      const mount = () => (host.widgets[key] = factory?.(tui));
      return api === "described" ? mount() : setTimeout(mount);
    },
    custom: (factory, options) =>
      new Promise((done) => {
        assert(api === "described" ? options.overlayOptions.fullscreen : options.fullscreen);
        host.full = factory(tui, ctx.ui.theme, {}, () => done((host.full = undefined)));
      }),
    onTerminalInput: (listener) => (host.listeners.add(listener), () => host.listeners.delete(listener)),
  },
};
const emit = (name, event = {}) => host.handlers[name](event, ctx);
const type = (data) =>
  [...host.listeners].some((listener) => listener(data)?.consume) || (host.full ?? focused).handleInput(data);
const inEditor = () => focused === editor && !host.full && !host.widgets.cuecard;

new Extension(
  {
    zod: {},
    on: (name, handler) => (host.handlers[name] = handler),
    registerTool: (tool) => (host.tools[tool.name] = tool),
    registerCommand() {},
    registerShortcut: (_, { handler }) => (host.shortcut = handler),
    getActiveTools: () => Object.keys(host.tools),
    sendUserMessage(content) {
      host.said.push(content);
      emit("message_start", { message: { role: "user", content } });
    },
  },
  {
    command: [python, "-P", "-m", "cuecard"],
    hostModules: {
      tui: async () => ({ signal }),
      host: async () => ({ nativeSupports: (kind) => kind !== "button" }),
      jsx: async () => ({ jsx: (...given) => new UiNode(...given) }),
      blobs: async () => ({
        [api === "described" ? "registerNativeBlob" : "registerBlob"]: (bytes) =>
          host.blobs.add(createHash("sha256").update(bytes).digest("hex")),
      }),
    },
  },
);

let block;
const draw = api === "described" ? described : reactive;
const flat = (node) => [node, ...node.c.flatMap(flat)];
const screen = () => [block, host.widgets.cuecard].filter(Boolean).flatMap((root) => flat(draw(root)));
const find = (text) => until(() => screen().findLast((node) => JSON.stringify(node.p).includes(text)));

async function click(label) {
  await find(label);
  const acts = (node) =>
    node.p.actions?.click && flat(node).some((inner) => JSON.stringify(inner.p).includes(label));
  const button = screen().findLast(acts);
  const [, act, value] = /^([^=]*)=?(.*)$/.exec(button.p.actions.click);
  button.emit({ type: "action", act, value, mods: [] });
}

/** Stream a call as far as `early` being drawn, then finish it. Gives the id that `early` had meanwhile. */
async function call(name, args, early) {
  const [tool, id] = [host.tools[name], `call${Math.random()}`];
  const partial = { content: [{ id, name }] };
  const stream = (event) =>
    emit("message_update", { assistantMessageEvent: { partial, contentIndex: 0, ...event } });
  // The hooks run at each change, with new options. 18 runs `renderCall` in Tern too.
  const update = (seen) => {
    block = tool.renderCall(seen, {});
    if (api === "described") block = tool.describeCall(seen, {}).body[0];
    screen();
  };
  stream({ type: "toolcall_start" });
  update({});
  const delta = JSON.stringify(args).slice(0, -4);
  stream({ type: "toolcall_delta", delta });
  update({ __partialJson: delta });
  if (api !== "plain") await until(() => screen().length > 3);
  const before = await find(early);
  const result = await tool.execute(id, args);
  block =
    api === "described"
      ? tool.describeResult(result, {}, args).body[0]
      : tool.renderResult(result, {}, {}, args);
  return before.id;
}

await emit("session_start");
await until(() => Object.keys(host.widgets).length && !Object.values(host.widgets).some(Boolean));
await emit("before_agent_start", { systemPrompt: [] });

const code = `root = Surface([Text("Count " + $n), Input("who", "Name"), Actions([up, send]), chart, Text("End")])
$n = 0
up = Button("Up", set($n, $n + 1))
send = Button("Send", reply($who + " counted " + $n))
chart = BarChart(["a", "b"], [Series("s", [1, 2])])
`;
const streamedId = await call("genui_render", { title: "Counter", code }, "Count 0");

if (api !== "plain") {
  assert.equal((await find("Count 0")).id, streamedId, "ids last from the call to its result");
  assert(!screen().some((node) => node.k === "rows"));
  assert(api !== "reactive" || !screen().some((node) => node.k === "button"), "this Tern has no buttons");
  await click("Up");
  await find("Count 1");
  assert.equal((await find("Count 1")).id, streamedId);
  type("\x1b");
  await until(inEditor);
}

if (api === "described") {
  // A click on a field moves omp's focus, and sends no event. Only the dock can keep a caret.
  tui.setFocus(screen().find((node) => node.k === "input").owner);
  const docked = await until(
    () => host.widgets.cuecard && flat(draw(host.widgets.cuecard)).find((node) => node.k === "input"),
  );
  await until(() => focused === docked.owner);
  type("\x1b");
  await until(inEditor);
}
if (api === "reactive") await until(() => host.listeners.size === 0);

host.shortcut();
for (const key of "Ad") type(key);
await find("Ad");
if (api === "plain") type("a");
else {
  const field = screen().find((node) => node.k === "input");
  if (api === "described") await until(() => focused === field.owner);
  field.emit({ type: "edit", from: 2, to: 2, text: "a", cursor: 3, len: 2 });
}
await find("Ada");
for (const key of "\t\t") type(key);
await find("Ada counted");
assert.deepEqual(host.said, []);
type("\r");
await until(() => host.said.length);
assert.deepEqual(host.said, [`Ada counted ${api === "plain" ? 0 : 1}`]);
await until(inEditor);
host.shortcut();
await until(() => !inEditor());
type("\x1bg");
await until(() => host.full?.render(80).join("").includes("Count"));
type("\x03");
await until(inEditor);
assert.equal(host.listeners.size, api === "described" ? 1 : 0);

if (api !== "plain") {
  const svg = '<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>';
  const script = `ui.css(".big { color: red }")
ui.mount({describe: () => col([el("div", {class: "big", text: "Styled"}), figure('${svg}')])})\n\n\n`;
  await call("ui", { code: script }, "ui.css");
  const image = await until(() => screen().find((node) => node.k === "image"));
  assert(host.blobs.has(image.p.blob), "a picture is registered before it is drawn");
  if (api === "described") {
    const sheet = host.written.findLast((text) => text.includes(".big"));
    const roles = screen().map((node) => node.p.role);
    assert(
      roles.includes(/data-role=\\"([^\\]+)/.exec(sheet)[1]),
      "the sheet's scope is a node of this card",
    );
  }
}
if (api === "described")
  draw(host.tools.ui.describeResult({ content: [{ text: "Refused" }] }, {}, {}).body[0]);
assert.equal((await emit("before_agent_start", { systemPrompt: [] })).message, undefined);
await emit("session_shutdown");
console.log("passed");
