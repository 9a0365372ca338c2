// The view's side of MCP Apps. It relays the arriving program, clicks and keys to the server's two
// app-only tools, and paints the frames that come back. `mountCards` and `SHELL` precede this file.

const root = document.getElementById("card");
const notice = document.getElementById("notice");
const retry = notice.lastElementChild;
const view = [...crypto.getRandomValues(new Uint32Array(4))].join("-");

const awaited = new Map();
let lastId = 0;
let abilities = {};
let room = null;
// VS Code only puts a message into the chat's box, and the person may never send it.
let onlyDrafts = false;

// A browser paints the whole of a frame on every change, however little of it is in sight. Past this height the view scrolls.
const TALLEST = 3000;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function ask(method, params) {
  post({ id: ++lastId, method, params });
  return new Promise((resolve, reject) => awaited.set(lastId, { resolve, reject }));
}

async function askFor(method, params) {
  const result = await ask(method, params);
  if (result.isError) throw new Error(result.content?.[0]?.text ?? "refused");
  return result;
}

const callTool = async (name, args) => (await askFor("tools/call", { name, arguments: { view, ...args } })).structuredContent;

// One call is in flight at a time. What comes up meanwhile joins the next, so a slow host costs frames, not input.
const due = { partial: null, messages: [], settled: [], poll: false };
let lastResult = null;
let expected = false;
let ticket = null;
let shown = "";
let streams = true;
let fresh = true;
let busy = null;
let timer;

function work() {
  busy ??= (async () => {
    await null;
    while (ticket ? due.poll : due.partial) await (ticket ? operate() : preview());
    busy = null;
  })();
  return busy;
}

function poll() {
  due.poll = Boolean(abilities.serverTools);
  return work();
}

async function preview() {
  // A snapshot may end between the halves of one character.
  const [title, code] = [due.partial.title, due.partial.code].map((text) =>
    typeof text === "string" ? text.replace(/[\ud800-\udbff]$/, "") : "",
  );
  const grown = code.startsWith(shown);
  const text = grown ? code.slice(shown.length) : code;
  [due.partial, shown] = [null, code];
  try {
    const { frame } = await callTool("cuecard_preview", { token: SHELL, title, text, restart: !grown });
    if (frame && streams) paint(frame);
  } catch {
    [streams, due.partial] = [false, null];
  }
}

async function operate() {
  const args = { token: ticket.token, fresh, messages: due.messages.splice(0), settled: due.settled.splice(0) };
  due.poll = false;
  clearTimeout(timer);
  let answer;
  try {
    answer = await callTool("cuecard_view", args);
  } catch (error) {
    due.settled.unshift(...args.settled);
    if (ticket.picture && (!root.querySelector(".cc") || args.fresh === "first")) paint(ticket.picture);
    [fresh, due.messages] = [true, []];
    return warn(`This card is not connected: ${error.message}`, true);
  }
  fresh = false;
  if (!retry.hidden) notice.hidden = true;
  if (answer.frame) paint(answer.frame);
  answer.replies.forEach(deliver);
  if (answer.interval) timer = setTimeout(() => visible && poll(), answer.interval * 1000);
}

async function deliver({ id, text }) {
  const message = { role: "user", content: [{ type: "text", text }] };
  const sent = await askFor("ui/message", message).then(() => true, () => false);
  if (onlyDrafts) warn(sent ? "Your answer is in the chat box. Press Enter there to send it." : "Empty the chat box, and press again.");
  due.settled.push({ id, sent: sent && !onlyDrafts });
  poll();
}

function warn(text, mendable = false) {
  notice.firstElementChild.textContent = text;
  [notice.hidden, retry.hidden] = [false, !mendable];
  reportHeight();
}
retry.addEventListener("click", () => (ticket ? poll() : show(lastResult)));

function openLink(url) {
  if (retry.hidden) notice.hidden = true;
  askFor("ui/open-link", { url }).catch(() => warn(`This app did not open ${url}`));
}

const cards = mountCards(
  root,
  (message) => {
    if (!ticket) return false;
    // After a failure the card is drawn anew, and then sends again what it can.
    if (fresh !== true) due.messages.push(message);
    poll();
  },
  { open: openLink, height: () => room, ownsPage: true },
);

let reported;
function reportHeight() {
  const height = Math.min(Math.ceil(document.body.getBoundingClientRect().height), room ?? TALLEST);
  if (height !== reported) post({ method: "ui/notifications/size-changed", params: { height: (reported = height) } });
}

function paint(frame) {
  cards.receive(frame);
  // A browser may put off the observers of a frame that has no height yet.
  if (!reported) reportHeight();
}

function takeContext({ theme, styles, locale, containerDimensions: size }) {
  const { style } = document.documentElement;
  if (size) room = size.height ?? size.maxHeight ?? null;
  if (theme) style.colorScheme = theme;
  if (locale) document.documentElement.lang = locale;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) style.setProperty(name, value ?? "");
  if (styles?.css?.fonts) document.getElementById("fonts").textContent = styles.css.fonts;
}

function discard() {
  [streams, due.partial] = [false, null];
  root.hidden = true;
}

function stream({ arguments: given }) {
  // An edit is only part of a program, and says nothing by itself.
  if (!streams || !abilities.serverTools || !given?.code || given.edit) return;
  due.partial = given;
  work();
}

async function show(result) {
  lastResult = result;
  const reference = result.content?.map(({ text }) => /^For the card's view: (.+)$/m.exec(text ?? "")).findLast(Boolean)?.[1];
  let found = result._meta?.cuecard;
  if (!found && !reference && (result.isError || !expected)) return discard();
  [streams, due.partial] = [false, null];
  try {
    if (!found && reference && abilities.serverTools) found = await callTool("cuecard_preview", { token: SHELL, reference });
  } catch (error) {
    return warn(`This card is not connected: ${error.message}`, true);
  }
  if (!found || !(abilities.serverTools || found.picture)) return warn("This app cannot show this card. Tell the agent so.");
  [ticket, fresh, root.hidden] = [found, "first", false];
  if (abilities.serverTools) poll();
  else paint(ticket.picture);
}

const HANDLERS = {
  "ui/notifications/host-context-changed"(context) {
    takeContext(context);
    reportHeight();
  },
  "ui/notifications/tool-input-partial": stream,
  // The last partial may stop short, and the host may now ask the person before it makes the call.
  "ui/notifications/tool-input"(params) {
    expected = Boolean(params.arguments?.code) || params.arguments?.action === "propose";
    if (shown && params.arguments?.code !== shown) stream(params);
  },
  "ui/notifications/tool-cancelled": () => ticket || discard(),
  "ui/notifications/tool-result": show,
  "ui/resource-teardown": () => work(),
  ping() {},
};

addEventListener("message", async ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (method === undefined) {
    if (error) awaited.get(id)?.reject(new Error(error.message));
    else awaited.get(id)?.resolve(result);
    awaited.delete(id);
  } else if (Object.hasOwn(HANDLERS, method)) {
    await HANDLERS[method](params ?? {});
    if (id !== undefined) post({ id, result: {} });
  } else if (id !== undefined) post({ id, error: { code: -32601, message: `There is no method ${method}.` } });
});

// A card that follows a file or a clock rests while nobody looks at it.
let inView = true;
let visible = true;
function look() {
  const before = visible;
  visible = inView && !document.hidden;
  if (visible && !before && timer) poll();
}
document.addEventListener("visibilitychange", look);
new IntersectionObserver((changes) => {
  inView = changes.at(-1).isIntersecting;
  look();
}).observe(document.body);

ask("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "cuecard", version: VERSION },
  appCapabilities: { availableDisplayModes: ["inline"] },
}).then(({ hostCapabilities, hostInfo, hostContext = {} }) => {
  abilities = hostCapabilities;
  onlyDrafts = /^(Visual Studio Code|Code - |VSCodium)/.test(hostInfo?.name);
  takeContext(hostContext);
  post({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(reportHeight).observe(document.body);
});
