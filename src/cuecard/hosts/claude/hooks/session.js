// One run of Claude Code: which conversation Python holds, and the calls, replies and plan that are under way.
import { Link } from "./link.js";
import { Screen } from "./screen.js";

export const DRAWN = /^(genui_render|ui)$/;
const MOST_RESTARTS = 3;
// The dialog shows for a moment before the approval reaches it. A second Enter must be over by then.
const BOUNCE = 600;
const RELOAD = 10_000;

export class Session {
  #host;
  #link;
  #offer;
  #begun;
  #conversation;
  #deaths = [];
  #held = new Set();
  /** The text so far of each call that has not run yet. */
  #streams = new Map();
  screen;
  plan;
  /** Set once this mod has left the session to MCP, or Python cannot be had. */
  off = false;

  constructor(host) {
    this.#host = host;
    this.#link = new Link(host, this);
    this.screen = new Screen(host, (method, params) => this.#tell(method, params));
  }

  /** What Python offers. The first call starts it. */
  offer() {
    return (this.#offer ??= this.#link.request("offer").then(
      (offer) => {
        if (offer.problem) this.#host.log(offer.problem);
        // Python has written the mod anew. As a rule Claude Code now loads that, which ends this one and its timer.
        if (offer.outdated) this.#host.after(RELOAD, () => this.#retire("Cuecard has been upgraded. Restart to get cards here."));
        return offer;
      },
      (error) => {
        if (!error.died) this.#retire(error.message);
        return {};
      },
    ));
  }

  /** Resolves once Python holds the conversation that is on screen, with whether it does. */
  ready() {
    if (this.off) return Promise.resolve(false);
    return (this.#begun ??= this.#begin().catch(() => false));
  }

  async #begin() {
    const [offer, { id, folder, calls, theme }] = await Promise.all([this.offer(), this.#host.facts()]);
    if (!offer.tools) return false;
    const held = id === this.#conversation ? [...this.#held] : null;
    this.#conversation = id;
    this.screen.background = /^(light|dark)/.exec(theme)?.[0] ?? null;
    await this.#link.request("begin", { conversation: id, folder, calls, held, screen: this.screen.describe() });
    for (const [call, { tool, text }] of this.#streams) this.#link.notify("delta", { call, tool, text });
    for (const stream of this.#streams.values()) stream.told = true;
    if (this.plan?.card) this.plan.card = (await this.#link.request("plan", { text: this.plan.text })).card;
    return true;
  }

  /** After `/clear`, `/resume`, a branch, a rewind, or a change of folder or theme. */
  async reopen() {
    if (!this.#begun) return;
    await this.#begun;
    this.#begun = undefined;
    this.screen.reset();
  }

  async #tell(method, params) {
    if (await this.ready()) this.#link.notify(method, params);
  }

  async #ask(method, params, read) {
    if (!(await this.ready())) throw new Error("Cuecard is off in this session.");
    return this.#link.request(method, params, read);
  }

  // What the model does

  stream(call, tool, text) {
    const stream = this.#streams.get(call) ?? { tool, text: "" };
    if (!this.#streams.has(call)) this.#streams.set(call, stream);
    stream.text += text;
    if (stream.told) return this.#link.notify("delta", { call, tool, text });
    this.ready().then((ready) => {
      if (ready && !stream.told) this.#link.notify("delta", { call, tool, text: stream.text });
      stream.told = ready;
    });
  }

  abandon() {
    for (const call of this.#streams.keys()) this.#tell("abandon", { call });
    this.#streams.clear();
  }

  async run({ tool, tool_use_id: call, agentId, consent, ...given }, read) {
    const run = () => this.#ask("run", { call, tool, arguments: given }, read);
    try {
      // Showing a card twice shows it once. Any other tool may have acted before Python died.
      return await run().catch((error) => (error.died && DRAWN.test(tool) ? run() : Promise.reject(error)));
    } catch (error) {
      return { isError: true, text: error.message };
    } finally {
      this.#streams.delete(call);
    }
  }

  notes() {
    return this.#begun ? this.#ask("notes").catch(() => null) : null;
  }

  // What the person does

  command(line, answer, read) {
    return this.#ask("command", { number: this.screen.next(), line, answer }, read);
  }

  /** Holds a call of `ExitPlanMode` until the plan's card has its answer. `plans.py` tells how. */
  async review({ tool_use_id: call, plan: text }, proceed) {
    const shown = await this.#ask("plan", { text }).catch(() => null);
    if (!shown) return proceed();
    const write = (state) => this.#host.write(shown.turnstile, JSON.stringify({ call, ...state }));
    const plan = (this.plan = { call, text, card: shown.card });
    const refused = new Promise((resolve) => {
      plan.decide = (decision) => {
        plan.decide = () => {};
        if (decision?.behavior === "deny") resolve({ deny: decision.message });
        else this.#host.after(decision ? BOUNCE : 0, () => (this.#closePlan(plan), write({ plan: text, decision })));
      };
    });
    let outcome;
    try {
      await write({ held: true });
      this.#host.redraw();
      this.#host.notify("Claude's plan waits for your answer");
      return (outcome = await Promise.race([refused, proceed()]));
    } finally {
      plan.decide = () => {};
      this.#closePlan(plan);
      // The hook takes away an approval that it has passed on.
      const unread = await this.#host.remove(shown.turnstile);
      if (plan.letter) this.#settle(plan.letter, Boolean(outcome?.deny ?? (outcome && !outcome.isError && !unread)));
    }
  }

  #closePlan(plan) {
    if (this.plan !== plan) return;
    this.plan = undefined;
    this.#tell("closePlan");
    this.#host.redraw();
  }

  // What Python tells

  async hear(method, params) {
    if (method === "reply") this.#submit(params);
    else if (method === "verdict") this.#decide(params);
    else if (method === "warn") this.#host.log(params.text);
    else if (method === "copy") this.#host.copy(params.text);
    else if (method === "write") this.#host.notify("A card waits for your answer");
    else this.screen[method](params);
  }

  #decide({ letter, decision }) {
    if (!this.plan || this.plan.letter) return this.#settle(letter, false);
    this.#held.add((this.plan.letter = letter));
    this.plan.decide(decision);
  }

  /** Claude Code holds a prompt until the agent is idle, and says whether it entered. */
  async #submit({ conversation, letter, text }) {
    this.#held.add(letter);
    const ours = conversation === (await this.#host.id());
    // A word joiner keeps a reply that begins with a slash, such as a path, from being a command.
    const entered = ours && (await this.#host.submit(text.replace(/^(?=\s*\/)/, "\u2060")).catch(() => null));
    this.#settle(letter, Boolean(entered) && entered.drop === undefined);
  }

  #settle(letter, sent) {
    this.#held.delete(letter);
    this.#tell("settle", { letter, sent });
  }

  mourn(reason) {
    this.#deaths = [...this.#deaths.filter((time) => Date.now() - time < 60_000), Date.now()];
    const ran = Boolean(this.#conversation);
    this.#offer = this.#begun = undefined;
    for (const stream of this.#streams.values()) stream.told = false;
    if (!ran || this.#deaths.length > MOST_RESTARTS) this.#retire(`Cuecard is off: ${reason}. Run: cuecard doctor`);
    this.screen.reset();
    this.ready();
  }

  #retire(why) {
    if (this.off) return;
    this.off = true;
    this.plan?.decide();
    this.#host.log(why);
    this.#host.fallBack();
  }
}
