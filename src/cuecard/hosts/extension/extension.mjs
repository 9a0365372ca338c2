// Cuecard for pi and omp. This side forwards text, keys and clicks, and paints what Python sends back.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { Calls } from "./calls.mjs";
import { Client, findCommand } from "./client.mjs";
import { Replies } from "./replies.mjs";
import { Screen } from "./screen.mjs";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const START_DELAY = 250;
const MOST_RESTARTS = 3;
const NOTES = "cuecard";
// Below the 30 s that omp allows a handler. A first start through uv installs packages.
const PATIENCE = 25_000;

/** A Python that does not answer must not hold up the agent. */
function orNothing(outcome) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE);
    outcome.then(resolve, () => resolve()).finally(() => clearTimeout(timer));
  });
}

/** A VMark action may take long, and Esc should not have to wait for it. */
function unlessAborted(signal, outcome) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new Error("Interrupted. The action may still take effect."));
    signal?.addEventListener("abort", abort);
    outcome.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** The system prompt with our note. A whole one would void other extensions' sections, so pi gets a section. */
function addNote({ systemPrompt, systemPromptOptions: options }, note) {
  if (Array.isArray(systemPrompt)) return [...systemPrompt, note];
  if (!options?.sections || options.forceSystemPrompt !== undefined) return `${systemPrompt}\n\n${note}`;
  options.sections.cuecard = note;
}

function lastAnswer(entries) {
  const answers = entries.filter(({ message }) => message?.role === "assistant");
  const texts = answers.map(({ message }) => message.content.flatMap((part) => (part.type === "text" ? part.text : [])));
  return texts.findLast((parts) => parts.join("").trim())?.join("\n\n");
}

export class Extension {
  #pi;
  #offer;
  #client;
  #screen;
  #calls;
  #replies;
  #ctx;
  #conversation;
  #folder;
  #ready;
  #timer;
  #warned;
  /** Notes that the host has not yet put into the conversation. */
  #notes = "";
  #offered = false;
  #begun = false;
  #deaths = [];

  constructor(pi, { command, hostModules }) {
    const omp = Boolean(pi.zod);
    this.#pi = pi;
    this.#offer = JSON.parse(readFileSync(beside("offers.json"), "utf8"));
    this.#client = new Client({
      command: [...(command ?? findCommand()), "rpc"],
      onStart: () => this.#begin(),
      onNotice: (method, params) => this.#hear(method, params),
      onExit: (reason) => this.#mourn(reason),
    });
    // Only a person's action or a tool call starts Python. What it missed meanwhile, `#begin` tells it.
    const tell = (method, params) =>
      this.#client.running && this.#visible && this.#client.notify(method, params);
    const act = (params) => this.#client.notify("input", params);
    const { probes } = this.#offer;
    const native = async (screen) => (await import("./native.mjs")).connect(screen, probes, hostModules);
    this.#screen = new Screen({ native: omp && native, tell, act });
    this.#calls = new Calls({ omp, screen: this.#screen, tell });
    this.#replies = new Replies(pi, (letter, sent) => this.#client.notify("settle", { letter, sent }));

    for (const tool of this.#offer.tools) this.#register(tool);
    pi.registerShortcut("alt+g", {
      description: "Focus the newest card",
      handler: () => this.#screen.enter(),
    });
    const { name, summary, forms } = this.#offer.command;
    const choices = Object.entries(forms).map(([word, description]) => ({ value: `${word} `, label: word, description }));
    pi.registerCommand(name, {
      description: summary,
      // Nothing for a whole word, or Enter would complete it and not run it.
      getArgumentCompletions(typed) {
        const found = choices.filter(({ label }) => label !== typed && label.startsWith(typed));
        return found.length > 0 ? found : null;
      },
      handler: async (line, ctx) => this.#screen.command(line, lastAnswer(ctx.sessionManager.getBranch())),
    });
    for (const event of ["session_start", "session_switch", "session_branch", "session_tree"]) {
      pi.on(event, (_, ctx) => this.#open(ctx));
    }
    pi.on("session_shutdown", () => this.#close());
    pi.on("before_agent_start", (event, ctx) => this.#prepare(event, ctx));
    pi.on("message_update", (event) => this.#calls.stream(event.assistantMessageEvent));
    pi.on("message_start", ({ message }) => {
      if (message.customType === NOTES) this.#notes = "";
      this.#replies.notice(message);
    });
    pi.on("agent_start", () => void (this.#replies.running = true));
    pi.on("agent_end", () => {
      this.#replies.running = false;
      this.#calls.abandon();
    });
  }

  /** Print and RPC modes have nobody to show a card to, and omp runs its subagents in print mode. */
  get #visible() {
    return Boolean(this.#conversation);
  }

  async #open(ctx) {
    const sessions = ctx.sessionManager;
    const id = ctx.mode === "tui" && ctx.agent?.kind !== "sub" ? sessions.getSessionId() : undefined;
    if (id !== this.#conversation) [this.#begun, this.#notes] = [false, ""];
    this.#ctx = ctx;
    this.#conversation = id;
    this.#folder = sessions.getCwd();
    if (!this.#visible) return this.#withhold();
    await this.#screen.attach(ctx);
    this.#replies.attach(ctx, this.#begun);
    const resumed = this.#calls.resume(sessions.getBranch());
    if (this.#client.running) await orNothing(this.#begin());
    // omp paints old blocks once, so their frames must be here first. Otherwise Python can take its time.
    else if (resumed) await orNothing(this.#start());
    else this.#timer = setTimeout(() => this.#start(), START_DELAY);
  }

  async #close() {
    clearTimeout(this.#timer);
    this.#conversation = undefined;
    this.#replies.close();
    this.#screen.detach();
    await this.#client.close();
  }

  /** What Python offers here, or nothing if it cannot be started. */
  #start() {
    return (this.#ready ??= this.#client.request("offer").catch(() => void (this.#ready = undefined)));
  }

  async #begin() {
    if (!this.#visible) return;
    const parent = this.#ctx.sessionManager.getHeader()?.parentSession;
    const begun = this.#client.request("begin", {
      conversation: this.#conversation,
      folder: this.#folder,
      calls: this.#calls.keys,
      // A parent is named by its id, or by its file, which is `<time>_<id>.jsonl`.
      parents: [...(parent ? [basename(parent, ".jsonl").replace(/^[^_]*_/, "")] : []), ...this.#calls.homes],
      screen: this.#screen.describe(),
      held: this.#begun ? this.#replies.held : null,
    });
    this.#calls.replay();
    this.#screen.askAgain();
    return begun.then(
      () => void (this.#begun = true),
      (error) => this.#client.running && this.#warn(error.message),
    );
  }

  async #prepare(event, ctx) {
    // omp's `/move` and `!cd` change the folder without an event.
    if (this.#visible && ctx.sessionManager.getCwd() !== this.#folder) await this.#open(ctx);
    let offer = await orNothing(this.#start());
    if (this.#offered && offer?.tools.length === 0) offer = (await this.#offerAgain()) ?? offer;
    if (offer && !this.#offered) {
      this.#offered = true;
      if (offer.problem) this.#warn(offer.problem);
      for (const tool of offer.tools) this.#register(tool);
    }
    if (!this.#visible) return void (offer?.tools.length || (await this.#client.close()));
    if (offer ? !offer.cards : !this.#client.running) await this.#withhold();
    if (!this.#pi.getActiveTools().includes(this.#offer.tools[0].name)) return;
    const notes = offer && (await orNothing(this.#client.request("notes")));
    // omp drops this answer and asks again if its tools have changed meanwhile, or just drops it on Esc.
    this.#notes = [this.#notes, notes].filter(Boolean).join("\n");
    return {
      systemPrompt: addNote(event, this.#offer.note),
      message: this.#notes ? { customType: NOTES, content: this.#notes, display: false } : undefined,
    };
  }

  /** VMark may have run for the first time since Python was last asked. */
  async #offerAgain() {
    const offer = await orNothing(this.#client.request("offer"));
    if (!offer?.tools.length) return;
    [this.#ready, this.#offered] = [Promise.resolve(offer), false];
    return offer;
  }

  async #withhold() {
    const ours = this.#offer.tools.map((tool) => tool.name);
    const active = this.#pi.getActiveTools();
    const kept = active.filter((name) => !ours.includes(name));
    if (kept.length < active.length) await this.#pi.setActiveTools(kept);
  }

  #register(tool) {
    this.#pi.registerTool({
      name: tool.name,
      label: tool.name,
      description: tool.description,
      parameters: tool.parameters,
      annotations: {
        readOnlyHint: tool.tier === "read",
        destructiveHint: tool.destructive,
        openWorldHint: tool.openWorld,
      },
      approval: tool.tier,
      // Left unsaid, OpenAI's Responses API makes a model fill in every optional argument.
      strict: false,
      // A call from a script of pi's has no block to draw a card in.
      exposure: tool.streams ? "model-only" : "direct",
      // Without these, omp hides the tool behind `xd://` and adds an argument of its own.
      loadMode: "essential",
      intent: "omit",
      execute: (id, args, signal) => unlessAborted(signal, this.#execute(tool, id, args)),
      ...(tool.draws ? this.#calls.renderers(tool) : {}),
    });
  }

  async #execute(tool, id, args) {
    const call = this.#calls.run(id);
    const conversation = this.#ctx?.sessionManager.getSessionId();
    const run = () => this.#client.request("run", { call, tool: tool.name, arguments: args, conversation });
    let result;
    try {
      // Showing a card twice shows it once. Any other tool may have acted before Python died.
      result = await run().catch((error) => (tool.streams && this.#died ? run() : Promise.reject(error)));
    } finally {
      this.#calls.finish(call, result?.shown);
    }
    if (result.isError) throw new Error(result.text);
    const images = result.images.map(({ data, mime }) => ({ type: "image", data, mimeType: mime }));
    const details = result.shown ? { cuecard: { call, conversation: this.#conversation } } : {};
    return { content: [{ type: "text", text: result.text }, ...images], details };
  }

  get #died() {
    return Date.now() - this.#deaths.at(-1) < 1000;
  }

  /** What a stream's listener throws would end the host. */
  async #hear(method, params) {
    try {
      if (method === "reply") this.#deliver(params);
      else if (method === "warn") this.#warn(params.text);
      else await this.#screen[method](params);
    } catch (error) {
      this.#warn(`Cuecard: ${error.message}`);
    }
  }

  /** An answer that VMark was slow to act on may outlast its conversation. */
  #deliver({ conversation, letter, text }) {
    if (conversation === this.#conversation) this.#replies.send(letter, text);
    else this.#client.notify("settle", { letter, sent: false });
  }

  #mourn(reason) {
    this.#deaths = [...this.#deaths.filter((time) => Date.now() - time < 60_000), Date.now()];
    this.#screen.reset();
    if (this.#begun && this.#deaths.length <= MOST_RESTARTS) this.#client.notify("offer");
    else if (this.#visible) {
      this.#screen.fail(`Cuecard is off: ${reason}.`);
      if (this.#warned !== reason) this.#warn(`Cuecard is off: ${(this.#warned = reason)}.`);
    }
  }

  #warn(text) {
    if (this.#visible) this.#ctx.ui.notify(text, "warning");
  }
}
