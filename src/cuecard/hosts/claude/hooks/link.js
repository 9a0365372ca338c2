// The Python side, as a child that speaks JSON-RPC, one message a line. A mod has no Node, so `host` runs it.

/** Starts its process on first use, and again on the first use after it has ended. */
export class Link {
  #host;
  #listener;
  #child;
  #count = 0;
  #waiting = new Map();

  constructor(host, listener) {
    [this.#host, this.#listener] = [host, listener];
  }

  notify(method, params = {}) {
    this.#send({ method, params });
  }

  /** A hook may wait only ten seconds, but for the time that a call of its own takes. So it lends its `read`. */
  async request(method, params = {}, read) {
    const id = ++this.#count;
    const answer = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    const child = this.#send({ id, method, params });
    const ended = answer.catch(() => {});
    while (read && this.#waiting.has(id)) await Promise.race([ended, this.#read(child, read, true)]);
    return answer;
  }

  #send(message) {
    const child = (this.#child ??= this.#start());
    const text = `${JSON.stringify(message)}\n`;
    // One at a time, since Claude Code refuses more than 256 that wait.
    child.sent = child.sent.then(async () => this.#host.send({ token: await child.token, text })).catch(() => {});
    return child;
  }

  #start() {
    const token = this.#host.open().then(({ token }) => token);
    const child = { token, sent: Promise.resolve(), taken: Promise.resolve(), stdout: "", stderr: "" };
    (async () => {
      while (!child.ended) await this.#read(child, this.#host.read);
    })();
    return child;
  }

  /** Pieces are taken in the order in which they were asked for. A lent read ends with its hook. */
  #read(child, read, lent) {
    const piece = child.token.then((token) => read({ token })).catch((error) => (lent ? {} : { exit: error }));
    return (child.taken = child.taken.then(async () => this.#take(child, await piece)));
  }

  #take(child, { stream, text, exit }) {
    if (exit && !child.ended) this.#end(child, exit.message ?? child.stderr.trim().split("\n").at(-1));
    if (stream === "stderr") child.stderr = (child.stderr + text).slice(-500);
    if (stream !== "stdout") return;
    const lines = (child.stdout + text).split("\n");
    child.stdout = lines.pop();
    for (const line of lines) {
      const { id, method, params, result, error } = JSON.parse(line);
      const waiter = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (method) this.#listener.hear(method, params);
      else if (error) waiter?.reject(new Error(error.message));
      else waiter?.resolve(result);
    }
  }

  #end(child, reason) {
    [child.ended, this.#child] = [true, undefined];
    const waiters = [...this.#waiting.values()];
    this.#waiting.clear();
    this.#listener.mourn(reason || "its process ended");
    for (const { reject } of waiters) reject(Object.assign(new Error(`Cuecard stopped: ${reason}`), { died: true }));
  }
}
