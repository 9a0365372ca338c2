// Cuecard in Claude Code. This side forwards text, keys and clicks, and paints what Python sends back.
// Claude Code reads each call on `$` off the source, so all of them stand here.
import facts from "./facts.js";
import { PANE } from "./screen.js";
import { DRAWN, Session } from "./session.js";
import { edition, python } from "./setup.js";

const SERVER = "cuecard";
const CARD_TOOLS = /^(genui_render|genui_guide|ui)$/;
// As many as a row's data can hold.
const MOST_CALLS = 2000;

let session;
let started = Promise.resolve();
let folder;
const hasCard = (tool) => DRAWN.test(tool) || tool.startsWith("vmark_");
const serving = () => session && !session.off;

/** The calls that may have cards. A compaction takes messages away, so a row of ours lists what they had. */
async function cardCalls($) {
  const earlier = (await $.session.messages({ name: "cuecard.calls" })).at(-1)?.data ?? [];
  const uses = (await $.session.messages()).flatMap(({ toolUses }) => toolUses);
  return [...new Set([...earlier, ...uses.filter((use) => !use.isError && hasCard(use.tool)).map((use) => use.tool_use_id)])];
}

/**
 * The same calls, but always made as part of the hook that runs now. A call, and a child that it starts, ends
 * if its hook is abandoned, as a drawing's is for a newer one.
 */
function lasting(calls) {
  const jobs = [];
  let wake;
  (async () => {
    for (;;) {
      await new Promise((resolve) => (wake = resolve));
      for (const job of jobs.splice(0)) job();
    }
  })();
  const hand = (job) =>
    new Promise((resolve) => {
      jobs.push(() => resolve(job()));
      wake();
    });
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, (...given) => hand(async () => call(...given))]));
}

function hostOf($) {
  const quietly = (outcome) => void outcome.catch(() => {});
  return {
    // -P keeps the working folder, which is the user's project, off Python's import path.
    open: () => $.process.open({ argv: [python, "-P", "-m", "cuecard.hosts.claude", $.plugin.root, edition] }),
    send: (message) => $.process.send(message),
    read: (child) => $.process.read(child),
    id: () => $.session.id(),
    facts: async () => ({
      id: await $.session.id(),
      folder: (folder = await $.session.root()),
      calls: await cardCalls($),
      theme: (await $.config.list()).find(({ key }) => key === "theme")?.value,
    }),
    submit: (text) => $.prompt.submit({ text, asUser: true }),
    type: (text) => quietly($.prompt.fill({ text, mode: "insert" })),
    write: (path, text) => $.fs.write(path, text),
    remove: async (path) => (await $.fs.exists(path)) && $.fs.remove(path).then(() => true),
    after: (milliseconds, job) => $.clock.after(milliseconds, job),
    redraw: () => $.ui.invalidate("ui.render"),
    closePane: () => quietly($.ui.close({ id: PANE })),
    log: (text) => text.split("\n").forEach((line) => $.ui.log(line)),
    copy: (text) => quietly($.ui.copy({ text })),
    notify: (text) => quietly($.ui.notify(text, { title: "Cuecard" })),
    fallBack: () => {
      $.ui.invalidate("tool.list");
      quietly($.mcp.connect(SERVER));
    },
  };
}

/** Elsewhere, as in print mode, an editor or an older Claude Code, the mod does nothing and MCP serves. */
async function start($, e) {
  if (!e.isInteractive || e.surface !== "terminal") return;
  const version = (await $.session.version()).version.split(".").map((part) => parseInt(part));
  if (facts.oldest.map((least, place) => version[place] - least).find(Boolean) < 0) return;
  session = new Session(lasting(hostOf($)));
  // A resumed transcript may have been drawn by now, without its cards.
  $.ui.invalidate("ui.render");
  const argumentHint = `[${Object.keys(facts.forms).join(" | ")}]`;
  await $.command.register({ name: facts.name, description: facts.summary, argumentHint, immediate: true });
}

async function openPane($, line, { isFullscreen }) {
  const answers = (await $.session.messages({ last: 200 })).filter(({ role, text }) => role === "assistant" && text.trim());
  if (!(await session.command(line, answers.at(-1)?.text, (child) => $.process.read(child)))) return;
  session.screen.opened();
  // Off the fullscreen layout, a pane that asks to be full is drawn as any other, but is not told of its keys.
  const seat = isFullscreen ? { placement: "full" } : {};
  await $.ui.open({ id: PANE, title: "", focus: true, ...seat, closeOnEscape: true, rows: 200 });
}

async function runTool($, e) {
  const { text, isError, images } = await session.run(e, (child) => $.process.read(child));
  if (isError) return { deny: text };
  const pictures = images.map(({ data, mime }) => ({ type: "image", source: { type: "base64", media_type: mime, data } }));
  return pictures.length ? { result: text, content: [{ type: "text", text }, ...pictures] } : { result: text };
}

export function register(on) {
  on("session.start", async ($, e, next) => {
    await (started = start($, e).catch(() => {}));
    return next(e);
  });
  on("session.load", async ($, e, next) => {
    const loaded = await next(e);
    if (serving() && loaded.id) await session.reopen();
    return loaded;
  });
  on("session.end", ($, e, next) => {
    if (session && !["clear", "resume"].includes(e.reason)) session.off = true;
    return next(e);
  });
  on("session.compact", async ($, e, next) => {
    const calls = serving() && !e.agentId && e.trigger !== "precompute" ? await cardCalls($) : [];
    const compacted = await next(e);
    const note = (data) => $.session.append({ message: { type: "system", name: "cuecard.calls", content: [], data } });
    // A row added before this hook ends would be left behind with the rest.
    if (calls.length) $.clock.after(0, () => note(calls.slice(-MOST_CALLS)));
    return compacted;
  });
  on("config.set", { key: "theme" }, async ($, e, next) => {
    const set = await next(e);
    if (serving()) await session.reopen();
    return set;
  });

  // The tools. The model gets the mod's or the server's, never both.

  on("mcp.connect", { server: "cuecard" }, async ($, e, next) => {
    await started;
    return serving() ? { value: { isConnected: false, reason: "disabled", message: "The mod shows cards." } } : next(e);
  });
  on("tool.list", async ($, e, next) => {
    const [listed] = await Promise.all([next(e), started]);
    const { tools } = serving() ? await session.offer() : {};
    if (!tools || !listed.value) return listed;
    return { value: [...listed.value.filter(({ name }) => !name.startsWith(`mcp__${SERVER}__`)), ...tools] };
  });
  on("tool.offer", { tool: CARD_TOOLS }, ($, e, next) => (session && e.agentId ? { isOffered: false } : next(e)));
  // A card needs no permission. VMark's tools are answered only after Claude Code's check.
  on("tool.call", { tool: CARD_TOOLS }, ($, e, next) => (session ? runTool($, e) : next(e)));
  on("tool.run", { tool: /^vmark_/ }, ($, e, next) => (session ? runTool($, e) : next(e)));
  on("turn.step", async function* ($, e, next) {
    const [stream, calls] = [next(e), new Map()];
    for await (const chunk of stream) {
      if (chunk.kind === "tool" && DRAWN.test(chunk.name) && serving() && !e.agentId) calls.set(chunk.index, chunk);
      const call = calls.get(chunk.index);
      if (call) session.stream(call.id, call.name, chunk.json ?? "");
      yield chunk;
    }
    return stream.result;
  });
  on("turn.complete", ($, e, next) => {
    if (serving() && !e.agentId) session.abandon();
    return next(e);
  });
  on("prompt.submit", async ($, e, next) => {
    if (serving() && folder && folder !== (await $.session.root())) await session.reopen();
    const notes = serving() && !e.command && (await session.notes());
    return next(notes ? { ...e, context: [...(e.context ?? []), notes] } : e);
  });

  // Plans

  on("tool.call", { tool: "ExitPlanMode" }, ($, e, next) =>
    serving() && !e.agentId && e.plan?.trim() ? session.review(e, () => next(e)) : next(e),
  );
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    const plan = session?.plan;
    if (!plan || e.surface !== "terminal" || e.props.hasSurvey) return next(e);
    const { Box, Button } = $.ui.resolve(e);
    const read = Button({ key: "read", label: "Review the plan", hotkey: "1", plain: true, onPress: () => openPane($, "", e.viewport) });
    const pass = Button({ key: "pass", label: "Answer in Claude Code's dialog", hotkey: "2", plain: true, onPress: () => plan.decide() });
    return Box({ columnGap: 4, paddingLeft: 2, flexWrap: "wrap", children: [read, pass] });
  });

  // The command

  on("command.run", { command: "card" }, async ($, e, next) => {
    if (!session) return next(e);
    await openPane($, e.args, e.presentation).catch((error) => $.ui.log(error.message));
    return {};
  });
  on("prompt.autocomplete", { text: /^\/card \S+$/ }, async ($, e, next) => {
    const forms = Object.entries(facts.forms).filter(([word]) => word !== e.token && word.startsWith(e.token));
    const ours = forms.map(([word, description]) => ({ text: `${word} `, label: word, description }));
    return { suggestions: [...(await next(e)).suggestions, ...ours] };
  });

  // Drawing

  on("ui.render", { component: "ToolUse", surface: "terminal" }, async ($, e, next) => {
    const { tool, tool_use_id: call, isErrored, isInterrupted } = e.props;
    const isPlan = session?.plan?.call === call;
    if (!serving() || isErrored || isInterrupted || !(isPlan || hasCard(tool))) return next(e);
    return session.screen.block($.ui.resolve(e), isPlan ? session.plan.card : call, e.viewport) ?? next(e);
  });
  // These results are for the model.
  on("ui.render", { component: "ToolResult", surface: "terminal", props: { tool: CARD_TOOLS } }, ($, e, next) =>
    serving() && !e.props.isErrored && !e.props.isExpanded ? $.ui.resolve(e).Box({}) : next(e),
  );
  on("ui.render", { component: "Pane", surface: "terminal" }, ($, e) => session.screen.pane($.ui.resolve(e), e.props, e.viewport));

  // Input

  on("ui.message", ($, e) => {
    const block = session.plan?.call === e.requestId ? session.plan.card : e.requestId;
    return { props: session.screen.hear(e.component === "Pane" ? "full" : block, e.data) };
  });
  on("ui.focus", { component: "Pane" }, ($, e, next) => {
    if (e.requestId !== PANE || e.origin.kind !== "person" || e.element?.startsWith("ear-")) return next(e);
    if (session.screen.seated) session.screen.tab(e.element);
    return { deny: "The card has the keyboard." };
  });
  on("ui.scroll", { component: "Pane" }, ($, e, next) => {
    if (e.requestId !== PANE) return next(e);
    const { column: x, row: y } = e.pointer ?? {};
    if (e.pointer) session.screen.act("mouse", { place: "full", action: e.by < 0 ? "up" : "down", x, y });
    return {};
  });
  on("ui.close", { id: "card" }, ($, e, next) => {
    session?.screen.closed();
    return next(e);
  });
  on("ui.key", { component: "Pane" }, ($, e, next) => {
    const goesOn = !e.ctrl && !e.meta && ([...e.key].length === 1 || ["space", "return", "tab", "escape"].includes(e.key));
    if (e.requestId !== PANE || goesOn || !session.screen.seated) return next(e);
    session.screen.press(e);
    return {};
  });
  on("ui.key", { component: "Prompt" }, ($, e, next) => {
    const engaged = session?.screen.engaged;
    session?.screen.atPrompt();
    return engaged && e.action === "chat:cycleMode" ? {} : next(e);
  });
  on("prompt.edit", ($, e, next) => {
    // Python starts while the first prompt is typed, and so costs Claude Code's own start nothing.
    if (serving()) session.ready();
    const isPaste = !e.key && e.inputText && !e.inputText.startsWith("/card");
    return isPaste && session?.screen.paste(e.inputText) ? { text: e.text, cursor: e.cursor } : next(e);
  });
}
