// The plugin's server half: the tools, the skill, and the Python process that holds the cards. OpenCode sets
// it up once for each folder, and anew after a reload or an idle hour, even in the middle of a turn.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Client } from "../extension/client.mjs";
import { Answers } from "./answers.mjs";
import { Audience } from "./audience.mjs";
import { branchOf, knowsCards, noteUndone } from "./history.mjs";
import { CONTRACT } from "./link.mjs";

const SKILL = fileURLToPath(new URL("../extension/skills/genui/SKILL.md", import.meta.url));
const SOURCE = { id: "cuecard.gui", methods: { source: CONTRACT.methods.view }, events: {} };
const WITHDRAWN = "The user cannot see cards where they are now. Answer in text, without genui fences.";
const UNSEEN = "But the user has left this session, and sees the card only if they come back. Say in text what matters.";
// A process that ends twice within this time would only end again, so nobody is asked to restart it.
const HEALTHY = 5000;

export async function setup(ctx, python) {
  const plugin = new Plugin(ctx, python);
  await plugin.register();
  return () => plugin.close();
}

class Plugin {
  #ctx;
  #python;
  #rpc;
  #audience;
  #answers;
  #offer = { tools: [] };
  #offering;
  /** Notices go out one after another, since frames must keep their order. */
  #told = Promise.resolve();
  #endedAt = 0;
  #opened = new Map();
  #busy = new Set();
  #deleted = new Set();
  /** How to start each session that is so far only a card on a home screen. */
  #unstarted = new Map();
  /** The session of each tool call that has no result yet. */
  #running = new Map();

  constructor(ctx, python) {
    this.#ctx = ctx;
    this.#python = new Client({
      command: [python, "-P", "-m", "cuecard.hosts.opencode"],
      cwd: ctx.location.directory,
      onNotice: (method, params) => (method === "reply" ? this.#reply(params) : this.#tell({ method, ...params })),
      onExit: (reason) => {
        this.#opened.clear();
        const healthy = Date.now() - this.#endedAt > HEALTHY;
        this.#endedAt = Date.now();
        this.#tell(healthy ? { method: "restart" } : { method: "warn", text: `Cuecard stopped: ${reason}.` });
      },
    });
    this.#audience = new Audience({
      tell: (notice) => this.#tell(notice),
      gone: (viewer) => this.#python.running && this.#python.notify("leave", { viewer }),
    });
    this.#answers = new Answers((session, answer) => this.#ask("text", session, answer).catch(() => {}));
  }

  async register() {
    const ctx = this.#ctx;
    this.#rpc = await ctx.rpc.register(CONTRACT, {
      present: async (answer) => (this.#audience.present(answer), {}),
      view: async ({ session, viewer, messages }) => {
        this.#audience.present({ viewer });
        // A viewer says goodbye after its session is deleted, which must not open that again.
        if (this.#deleted.has(session)) return { attached: true };
        for (const { kind, given } of messages) if (kind === "unstarted") this.#unstarted.set(session, given);
        return { attached: await this.#ask("view", session, { viewer, messages }) };
      },
      locate: async ({ session, mark, text, code, closed }) => {
        const live = this.#answers.live(session, mark);
        return { call: await this.#ask("locate", session, { mark, text, code, closed, live }) };
      },
    });
    await ctx.rpc.register(SOURCE, { source: () => this.#python.request("gui") });
    await ctx.tool.transform((tools) => this.#offer.tools.forEach((tool) => tools.add(this.#definition(tool))));
    await ctx.skill.transform((skills) => this.#cardTools().length > 0 && skills.add(skill()));
    await ctx.session.hook("prompt", (event) => this.#prompt(event));
    // These three share the provider's cache, so they must get the same tools and system text.
    for (const kind of ["context", "compaction", "generate"]) await ctx.session.hook(kind, (request) => this.#shape(request));
    // Python starts beside OpenCode, and only a first prompt may have to wait for it.
    this.#ready().catch(() => {});
    this.#follow().catch(() => {});
  }

  async close() {
    await this.#python.close();
    await this.#tell({ method: "restart" });
  }

  /** Learns the tools from Python. If that fails, the next prompt tries again. */
  #ready() {
    return (this.#offering ??= this.#python.request("offer").then(
      async (offer) => {
        this.#offer = offer;
        await Promise.all([this.#ctx.tool.reload(), this.#ctx.skill.reload()]);
      },
      (error) => {
        this.#offering = undefined;
        throw error;
      },
    ));
  }

  /** VMark may have run for the first time since Python was last asked. */
  async #refresh() {
    await this.#ready();
    const { tools } = await this.#python.request("offer");
    if (tools.length === this.#offer.tools.length) return;
    this.#offering = undefined;
    await this.#ready();
  }

  #cardTools() {
    return this.#offer.tools.filter(({ streams }) => streams).map(({ name }) => name);
  }

  /** Whether the session's latest prompt came from someone who can see cards. */
  async #seen(session) {
    return (await this.#ctx.storage.get(`seen/${session}`)) === true;
  }

  #tell(notice) {
    return (this.#told = this.#told.then(() => this.#rpc.events.emit("notice", notice)).catch(() => {}));
  }

  async #ask(method, session, params = {}) {
    await (this.#opened.get(session) ?? this.#open(session));
    return this.#python.request(method, { session, ...params });
  }

  /** Has Python take up the session's cards, as its messages now stand. */
  #open(session) {
    const opening = Promise.allSettled([this.#opened.get(session)]).then(async () => {
      const branch = await branchOf(this.#ctx, session);
      const undone = await this.#python.request("open", { session, folder: this.#ctx.location.directory, ...branch });
      await noteUndone(this.#ctx, session, branch, undone);
    });
    opening.catch(() => this.#opened.delete(session));
    this.#opened.set(session, opening);
    return opening;
  }

  #shut(session) {
    if (this.#opened.delete(session)) this.#python.notify("shut", { session });
  }

  #definition({ name, description, parameters }) {
    const execute = async (input, { sessionID, id }) => {
      const params = { call: `${id}/${Date.now()}`, tool: name, arguments: input, seen: await this.#seen(sessionID) };
      this.#running.set(params.call, sessionID);
      const running = this.#ask("run", sessionID, params).finally(() => this.#running.delete(params.call));
      const { text, isError, images, shown } = await running;
      if (isError) throw new Error(text);
      // OpenCode's service works on after its TUI has quit.
      const unseen = shown && !(await this.#audience.sees(sessionID));
      const files = images.map(({ data, mime }) => ({ type: "file", mime, uri: `data:${mime};base64,${data}` }));
      return { content: [{ type: "text", text: unseen ? `${text}\n${UNSEEN}` : text }, ...files] };
    };
    return { name, description, input: parameters, options: { codemode: false }, execute };
  }

  /** A failure here would keep the prompt back, so it only costs the prompt its cards. */
  async #prompt({ sessionID, messageID, metadata }) {
    const { storage, session } = this.#ctx;
    // Only the app sends `displayText`. In a browser it has no plugins, and a TUI left open is no help there.
    const sent = metadata?.displayText === undefined ? {} : { sent: messageID };
    try {
      const [watched] = await Promise.all([metadata?.genui === true || this.#audience.sees(sessionID, sent), this.#refresh()]);
      if (!watched || this.#cardTools().length === 0) return await storage.remove(`seen/${sessionID}`);
      await storage.set(`seen/${sessionID}`, true);
      const notes = await this.#ask("turn", sessionID);
      if (notes) await session.synthetic({ sessionID, text: `<system-reminder>\n${notes}\n</system-reminder>`, resume: false });
    } catch {
      await storage.remove(`seen/${sessionID}`);
    }
  }

  /** Unlike a message, system text outlives a compaction and an undo, and does not outlive the viewer. */
  async #shape({ sessionID, system, messages, tools }) {
    const seen = await this.#seen(sessionID);
    if (seen) await this.#ready().catch(() => {});
    const names = this.#cardTools();
    if (seen && names.length > 0) return void system.push({ type: "text", text: this.#offer.note });
    for (const name of names) delete tools[name];
    if (knowsCards(messages, names)) system.push({ type: "text", text: WITHDRAWN });
  }

  async #reply({ conversation: session, letter, text }) {
    // Queued in an idle session, it would reach the model a step later than the notes that go with it.
    const delivery = this.#busy.has(session) ? "queue" : "steer";
    const prompt = this.#start(session).then(() => this.#ctx.session.prompt({ sessionID: session, text, delivery }));
    const sent = await prompt.then(() => true, () => false);
    await this.#ask("settle", session, { letter, sent }).catch(() => {});
  }

  async #start(session) {
    if (!this.#unstarted.has(session)) return;
    await this.#ctx.session.create({ id: session, location: this.#ctx.location, ...this.#unstarted.get(session) });
    this.#unstarted.delete(session);
    await this.#tell({ method: "started", session });
  }

  /** OpenCode ends the subscription when it unloads the plugin. */
  async #follow() {
    const answers = this.#answers;
    const rest = (session) => (this.#busy.delete(session), answers.end(session));
    const reopen = (session) => void (this.#opened.has(session) && this.#open(session));
    const handlers = {
      "session.execution.started": (session) => this.#busy.add(session),
      "session.execution.succeeded": rest,
      "session.execution.failed": rest,
      "session.execution.interrupted": (session) => {
        rest(session);
        for (const [call, own] of this.#running) if (own === session) this.#ask("abandon", session, { call }).catch(() => {});
      },
      "session.step.started": async (session, { started }) => {
        this.#busy.add(session);
        if (await this.#seen(session)) answers.begin(session, started);
      },
      "session.text.delta": (session, piece) => answers.write(session, piece),
      "session.text.ended": (session, part) => answers.write(session, part),
      "session.step.streamed": (session) => answers.end(session),
      // A step that began before a reload has left its cards with the plugin that it began with.
      "session.step.ended": (session) => this.#busy.has(session) || reopen(session),
      "session.revert.staged": reopen,
      "session.revert.cleared": reopen,
      "session.revert.committed": reopen,
      // A fork copies its cards now, before the parent's can change.
      "session.forked": (session, { parentID }) => void (this.#opened.has(parentID) && this.#open(session)),
      "session.moved": (session) => (rest(session), this.#shut(session)),
      "session.deleted": async (session) => {
        this.#deleted.add(session);
        this.#shut(session);
        for (const key of ["seen", "undone"]) await this.#ctx.storage.remove(`${key}/${session}`);
      },
    };
    for await (const { type, data } of this.#ctx.event.subscribe({ types: Object.keys(handlers) })) {
      await handlers[type]?.(data.sessionID, data);
    }
  }
}

function skill() {
  const [, head, content] = readFileSync(SKILL, "utf8").match(/^---\r?\n(.*?)\n---\r?\n(.*)$/s);
  return { id: "genui", name: "genui", description: head.match(/^description: "?(.*?)"?\r?$/m)[1], path: SKILL, content };
}
