// The plugin's server half: the tools, the skill, and the one Python process that holds the cards.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Client } from "../extension/client.mjs";
import { Audience } from "./audience.mjs";
import { CONTRACT } from "./link.mjs";

const SKILL = fileURLToPath(new URL("../extension/skills/genui/SKILL.md", import.meta.url));
const SOURCE = { id: "cuecard.gui", methods: { source: CONTRACT.methods.view }, events: {} };
const WITHDRAWN = "Nobody can see a card in this session now. Answer in text, without genui fences.";
const FRAME = 33;
// A process that ended sooner than this would only end again, so nobody is asked to restart it.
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
  #offer = { tools: [] };
  #ready;
  /** Notices go out one after another, since frames must keep their order. */
  #told = Promise.resolve();
  #startedAt = 0;
  #stopping = new AbortController();
  /** By session: whether its latest prompt came while someone could see a card. */
  #seen = new Map();
  #opened = new Map();
  #busy = new Set();
  /** By session: the answer that is being written. */
  #answers = new Map();

  constructor(ctx, python) {
    this.#ctx = ctx;
    this.#python = new Client({
      command: [python, "-P", "-m", "cuecard.hosts.opencode"],
      cwd: ctx.location.directory,
      onStart: () => (this.#startedAt = Date.now()),
      onNotice: (method, params) => (method === "reply" ? this.#reply(params) : this.#tell({ method, ...params })),
      onExit: (reason) => {
        this.#opened.clear();
        const healthy = Date.now() - this.#startedAt > HEALTHY;
        this.#tell(healthy ? { method: "restart" } : { method: "warn", text: `Cuecard stopped: ${reason}.` });
      },
    });
    this.#audience = new Audience({
      tell: (notice) => this.#tell(notice),
      gone: (viewer) => this.#python.running && this.#python.notify("leave", { viewer }),
    });
  }

  async register() {
    const ctx = this.#ctx;
    this.#rpc = await ctx.rpc.register(CONTRACT, {
      present: async (answer) => (this.#audience.present(answer), {}),
      view: async ({ session, viewer, messages }) => {
        this.#audience.present({ viewer });
        return { attached: await this.#ask("view", session, { viewer, messages }) };
      },
      locate: async ({ session, mark, text, code, closed }) => {
        const live = this.#answers.get(session)?.mark === mark;
        return { call: await this.#ask("locate", session, { mark, text, code, closed, live }) };
      },
    });
    await ctx.rpc.register(SOURCE, { source: () => this.#python.request("gui") });
    await ctx.tool.transform((tools) => this.#offer.tools.forEach((tool) => tools.add(this.#definition(tool))));
    await ctx.skill.transform((skills) => this.#offer.tools.some(isCardTool) && skills.add(skill()));
    await ctx.session.hook("prompt", (event) => this.#prompt(event));
    await ctx.session.hook("context", async ({ sessionID, tools }) => {
      if (!this.#seen.get(sessionID)) for (const { name } of this.#offer.tools.filter(isCardTool)) delete tools[name];
    });
    // Python starts beside OpenCode, and only a first prompt may have to wait for it.
    this.#ready = this.#python.request("offer").then(async (offer) => {
      this.#offer = offer;
      await Promise.all([ctx.tool.reload(), ctx.skill.reload()]);
    });
    this.#ready.catch(() => {});
    this.#follow().catch(() => {});
  }

  close() {
    this.#stopping.abort();
    return this.#python.close();
  }

  #tell(notice) {
    this.#told = this.#told.then(() => this.#rpc.events.emit("notice", notice)).catch(() => {});
  }

  async #ask(method, session, params = {}) {
    await this.#open(session);
    return this.#python.request(method, { session, ...params });
  }

  #open(session) {
    if (!this.#opened.has(session)) {
      const opening = this.#ancestry(session).then((ancestry) =>
        this.#python.request("open", { session, folder: this.#ctx.location.directory, ...ancestry }),
      );
      opening.catch(() => this.#opened.delete(session));
      this.#opened.set(session, opening);
    }
    return this.#opened.get(session);
  }

  async #ancestry(session) {
    // The TUI shows a new session a moment before the server has it, and a parent may have been deleted.
    const parentOf = (sessionID) => this.#ctx.session.get({ sessionID }).then(({ fork }) => fork?.sessionID, () => {});
    const parents = [];
    for (let parent = session; (parent = await parentOf(parent)); ) parents.push(parent);
    const messages = parents.length > 0 ? await this.#ctx.session.context({ sessionID: session }) : [];
    const marks = messages
      .filter(({ type }) => type === "assistant")
      .flatMap(({ time, content }) => [String(+time.created), ...content.flatMap(({ id }) => id ?? [])]);
    return { parents, marks };
  }

  #definition({ name, description, parameters }) {
    const execute = async (input, { sessionID, messageID, id }) => {
      const seen = Boolean(this.#seen.get(sessionID));
      const params = { call: `${id}/${messageID}`, tool: name, arguments: input, seen };
      const { text, isError, images } = await this.#ask("run", sessionID, params);
      if (isError) throw new Error(text);
      const files = images.map(({ data, mime }) => ({ type: "file", mime, uri: `data:${mime};base64,${data}` }));
      return { content: [{ type: "text", text }, ...files] };
    };
    return { name, description, input: parameters, options: { codemode: false }, execute };
  }

  /** What is added here reaches the model together with the prompt. Nothing here may keep the prompt back. */
  async #prompt({ sessionID, metadata }) {
    const before = this.#seen.get(sessionID);
    try {
      const [watched] = await Promise.all([metadata?.genui === true || this.#audience.sees(sessionID), this.#ready]);
      const seen = watched && this.#offer.tools.some(isCardTool);
      this.#seen.set(sessionID, seen);
      const change = seen ? !before && this.#offer.note : before && WITHDRAWN;
      const notes = (seen || before) && (await this.#ask("turn", sessionID));
      const text = [change, notes].filter(Boolean).join("\n");
      if (text) await this.#ctx.session.synthetic({ sessionID, text: `<system-reminder>\n${text}\n</system-reminder>`, resume: false });
    } catch {
      this.#seen.set(sessionID, false);
    }
  }

  async #reply({ session, letter, text }) {
    // Queued in an idle session, it would reach the model a step later than the reminder that goes with it.
    const delivery = this.#busy.has(session) ? "queue" : "steer";
    const prompt = this.#ctx.session.prompt({ sessionID: session, text, delivery });
    const sent = await prompt.then(() => true, () => false);
    await this.#ask("settle", session, { letter, sent }).catch(() => {});
  }

  async #follow() {
    for await (const { type, data } of this.#ctx.event.subscribe({ signal: this.#stopping.signal })) {
      const session = data?.sessionID;
      const answer = this.#answers.get(session);
      if (type.startsWith("session.execution.")) this.#busy[type.endsWith(".started") ? "add" : "delete"](session);
      if (type === "session.forked" && this.#opened.has(data.parentID)) this.#open(session);
      else if (type === "session.deleted") [this.#seen, this.#answers].forEach((map) => map.delete(session));
      else if (type === "session.step.started" && this.#seen.get(session)) {
        this.#answers.set(session, { mark: String(+data.started), parts: [] });
      } else if (!answer) continue;
      else if (type === "session.text.delta") {
        answer.parts[data.ordinal] = (answer.parts[data.ordinal] ?? "") + data.delta;
        answer.timer ??= setTimeout(() => this.#draw(session, answer, false), FRAME);
      } else if (type === "session.text.ended") answer.parts[data.ordinal] = data.text;
      else if (/^session\.(step\.(streamed|ended|failed)|execution\.)/.test(type)) {
        this.#draw(session, answer, true);
        this.#answers.delete(session);
      }
    }
  }

  #draw(session, answer, ended) {
    answer.timer = clearTimeout(answer.timer);
    const text = answer.parts.filter(Boolean).join("\n\n");
    if (text.includes("genui")) this.#ask("text", session, { mark: answer.mark, text, ended }).catch(() => {});
  }
}

const isCardTool = ({ streams }) => streams;

function skill() {
  const [, head, content] = readFileSync(SKILL, "utf8").match(/^---\r?\n(.*?)\n---\r?\n(.*)$/s);
  return { id: "genui", name: "genui", description: head.match(/^description: "?(.*?)"?\r?$/m)[1], path: SKILL, content };
}
