// Replies on their way into the conversation. Each is handed to the host once, and counts as sent only when
// the host begins a user message with it.
import { existsSync } from "node:fs";
import { join } from "node:path";

const POLL = 100;
const PATIENCE = 5000;
// The hosts never run these from an extension. But Esc moves their queue into the editor, where Enter would.
const COMMAND = /^\s*[/!$]/;
const MENTION = /(?<=^|[\s([{<"'`])@(?=([^\s@]+))/g;
const MODEL = /(?<=^|\s)\^(?=[^\s^/]+\/)/g;
const PLAIN_NAME = /^(\w[\w./-]*?)[)\]}>.,;:!?"'`]*$/;

/**
 * omp attaches whatever file an `@path` in a user's message names, past the path rule and its own approvals,
 * and takes `^provider/model` as leave to use that model. It has no switch for either, but a word joiner before
 * the sign stops both. A plain name that is no file, such as `@property`, stays as it is.
 */
function withoutMentions(text, folder) {
  return text.replace(MODEL, "\u2060^").replace(MENTION, (at, rest) => {
    const name = PLAIN_NAME.exec(rest.slice(0, 4096))?.[1];
    return name && !existsSync(join(folder, name)) ? at : `\u2060${at}`;
  });
}

export class Replies {
  #pi;
  #settle;
  #ctx;
  #waiting = [];
  #timer;
  #busyAt = 0;
  #startedAt = 0;
  /** Whether the agent is in a turn. A host is also busy while it compacts, and takes no message then. */
  running = false;

  constructor(pi, settle) {
    this.#pi = pi;
    this.#settle = settle;
  }

  get held() {
    return this.#waiting.map((reply) => reply.letter);
  }

  attach(ctx, sameConversation) {
    this.#ctx = ctx;
    if (!sameConversation) this.close();
  }

  send(letter, text) {
    if (this.#pi.zod) text = withoutMentions(text, this.#ctx.sessionManager.getCwd());
    this.#waiting.push({ letter, text });
    this.#advance();
  }

  notice({ role, content }) {
    if (role !== "user" || this.#waiting.length === 0) return;
    const said = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
    const same = this.#waiting.filter(({ handed, text }) => handed && said.trim() === text.trim());
    const reply = same.find(({ doubted }) => !doubted) ?? same[0];
    if (!reply) return;
    this.#startedAt = 0;
    this.#waiting = this.#waiting.filter((other) => other !== reply);
    this.#settle(reply.letter, true);
  }

  close() {
    clearTimeout(this.#timer);
    this.#waiting = [];
  }

  #advance() {
    clearTimeout(this.#timer);
    const now = Date.now();
    const idle = this.#ctx.isIdle();
    if (!idle || this.#ctx.hasPendingMessages()) this.#busyAt = now;
    if (!idle) this.#startedAt = 0;
    for (const reply of this.#waiting) {
      if (!reply.handed) {
        const starting = now - this.#startedAt < PATIENCE;
        // omp can leave a follow-up in its queue for good if that comes just as the turn ends.
        const queues = this.running && !this.#pi.zod && !COMMAND.test(reply.text);
        if (idle ? starting : !queues) break;
        reply.handed = true;
        this.#busyAt = now;
        if (idle) this.#startedAt = now;
        // A busy pi drops a message without `deliverAs`. An idle omp would only queue one with it.
        this.#pi.sendUserMessage(reply.text, this.#pi.zod ? undefined : { deliverAs: "followUp" });
      } else if (!reply.doubted && now - this.#busyAt > PATIENCE) {
        reply.doubted = true;
        this.#settle(reply.letter, false);
      }
    }
    if (this.#waiting.some((reply) => !reply.doubted)) this.#timer = setTimeout(() => this.#advance(), POLL);
  }
}
