// Tool calls, and the blocks that show them in the transcript.
import { randomUUID } from "node:crypto";

const RESULT_LINES = 4;

export class Calls {
  #omp;
  #screen;
  #tell;
  #streaming = new Set();
  /** Calls without a result, by the provider's id. Some providers repeat ids, so each gets a key of ours. */
  #open = new Map();
  #blocks = new WeakMap();
  #finished = [];
  /** The conversations in which this branch's cards were made. */
  homes = [];

  constructor({ omp, screen, tell }) {
    this.#omp = omp;
    this.#screen = screen;
    this.#tell = tell;
  }

  get keys() {
    return [...this.#finished, ...[...this.#open.values()].map((call) => call.key)];
  }

  /** Take up the cards on a branch of the session. True if it has any. */
  resume(entries) {
    const cards = entries.map((entry) => entry.message?.details?.cuecard).filter(Boolean);
    this.#finished = cards.map((card) => card.call);
    this.homes = [...new Set(cards.map((card) => card.conversation))].reverse();
    this.#open.clear();
    return cards.length > 0;
  }

  stream({ type, partial, contentIndex, delta = "" }) {
    if (type !== "toolcall_start" && type !== "toolcall_delta") return;
    const { id, name } = partial?.content[contentIndex] ?? {};
    if (!this.#streaming.has(name)) return;
    const call = this.#call(id, name);
    call.text += delta;
    this.#tell("delta", { call: call.key, tool: name, text: delta });
  }

  /** Tell a new Python process what the calls have streamed so far. */
  replay() {
    for (const { key, tool, text } of this.#open.values()) {
      if (tool) this.#tell("delta", { call: key, tool, text });
    }
  }

  run(id) {
    return this.#call(id).key;
  }

  finish(id, shown) {
    if (shown) this.#finished.push(this.run(id));
    this.#open.delete(id);
  }

  /** The turn is over, so calls that have not run never will. */
  abandon() {
    for (const { key } of this.#open.values()) this.#tell("abandon", { call: key });
    this.#open.clear();
  }

  /** The fields of a tool definition that draw its calls. Each host ignores the other's. */
  renderers(tool) {
    if (tool.streams) this.#streaming.add(tool.name);
    const screen = this.#screen;
    const preview = (owner, id) => {
      if (!this.#blocks.has(owner)) this.#blocks.set(owner, screen.component(this.#finder(tool.name, id)));
      // Once the call is known, this is the component that its result gets, so native node ids last.
      const waiting = this.#blocks.get(owner);
      return waiting.place() ? screen.block(waiting.place()) : waiting;
    };
    const heading = (args) => [tool.name, args?.action, args?.title].filter(Boolean).join(" ");
    const call = (args, owner, id) => (tool.streams ? preview(owner, id) : screen.text([heading(args)]));
    const outcome = ({ details, content }, args) => {
      if (details?.cuecard) return screen.block(details.cuecard.call);
      const lines = content.flatMap((part) => part.text?.split("\n", RESULT_LINES) ?? []);
      return screen.text([heading(args), ...lines.slice(0, RESULT_LINES)]);
    };
    if (!this.#omp) {
      return {
        renderShell: "self",
        renderCall: (args, _, { isPartial, state, toolCallId }) =>
          isPartial ? call(args, state, toolCallId) : screen.text([]),
        renderResult: (result, _options, _theme, { args }) => outcome(result, args),
      };
    }
    const open = (body) => ({ body: [body], open: true, preview: "none", inline: true });
    return {
      mergeCallAndResult: true,
      renderCall: (args, options) => screen.adapt(call(args, options)),
      renderResult: (result, _options, _theme, args) => screen.adapt(outcome(result, args)),
      describeCall: (args, options) => open(call(args, options)),
      describeResult: (result, _options, args) => open(outcome(result, args)),
    };
  }

  #call(id, tool) {
    if (!this.#open.has(id)) this.#open.set(id, { key: randomUUID(), tool, text: "" });
    return this.#open.get(id);
  }

  /** Finds a block's call, once it has begun. omp gives no id, but makes its blocks in order. */
  #finder(tool, id) {
    let found;
    return () => {
      if (!found) {
        const calls = [...this.#open.values()].filter((call) => call.tool === tool);
        found = id ? this.#open.get(id) : calls.find((call) => !call.claimed);
        if (found) found.claimed = true;
      }
      return found?.key;
    };
  }
}
