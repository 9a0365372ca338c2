// The plugin's TUI half. It paints the lines that Python sends, and forwards keys and clicks.
import { readFileSync, writeSync } from "node:fs";
import { createEffect, on, untrack } from "solid-js";
import { findCommand } from "../extension/client.mjs";
import { Fences } from "./fences.mjs";
import { Link } from "./link.mjs";
import { copy, open } from "./opener.mjs";
import { Painter } from "./painter.mjs";

const { command: COMMAND, terminal: VARIABLES } = JSON.parse(readFileSync(new URL("../extension/offers.json", import.meta.url), "utf8"));
const DOCK = "dock";
const FULL = "full";
// How much narrower than the terminal a block in the transcript is likely to be.
const MARGIN = 7;
// A button and its message stand in this many rows at the foot of a card.
const FOOT_ROWS = 8;
const MOUSE = { down: "press", drag: "drag", move: "move", over: "move", out: "move" };

const newSessionID = () => `ses_${crypto.randomUUID().replaceAll("-", "").slice(0, 26)}`;

export function setup(ctx, core, python = findCommand()[0]) {
  const tui = new Tui(ctx, core, python);
  return () => tui.close();
}

class Tui {
  #ctx;
  #core;
  #python;
  #link;
  #painter;
  #fences;
  #cleanups;
  #inputs = 0;
  #focused = false;
  #place;
  #composer;
  #full;
  /** A card belongs to a session. On the home screen that is only an id, until an answer starts it. */
  #unstarted = newSessionID();
  /** Keys that Python has yet to take. Those typed right after Esc come back, and belong to the composer. */
  #keys = [];

  constructor(ctx, core, python) {
    [this.#ctx, this.#core, this.#python] = [ctx, core, python];
    const { renderer } = ctx;
    this.#painter = new Painter(ctx, core, {
      onWidth: (place, width) => this.#link.send("size", { place, width }),
      onMouse: (place, event, block) => this.#mouse(place, event, block),
    });
    this.#link = new Link({
      client: () => ctx.client,
      greeting: () => this.#greeting(),
      showing: (session, sent) => !sent && this.#hasOpen(session),
      onNotice: (method, params) => this.#notice(method, params),
    });
    this.#link.announce(this.#home());
    this.#fences = new Fences(ctx, this.#painter, (fence) => this.#link.locate(fence));
    const listen = (emitter, name, listener) => {
      emitter.prependListener(name, listener);
      return () => emitter.off(name, listener);
    };
    this.#cleanups = [
      listen(renderer.keyInput, "keypress", (key) => this.#key(key)),
      listen(renderer.keyInput, "paste", (paste) => this.#paste(paste)),
      listen(renderer, "resize", () => this.#describe()),
      ctx.data.on("server.connected", () => this.#link.reconnect()),
      ctx.markdown.registerCodeBlockRenderer("genui", (token, { defaultRender }) =>
        untrack(() => this.#fences.block(this.#follow(), token)) ?? defaultRender(),
      ),
      ctx.ui.slot({ append: "app", render: () => this.#commands() }),
      ctx.ui.slot({ append: "session.composer.top", render: (input) => this.#dock(input) }),
    ];
  }

  close() {
    this.#arrange({});
    this.#cleanups.forEach((cleanup) => cleanup());
    this.#link.close();
  }

  #home() {
    return this.#ctx.location ?? this.#ctx.data.location.default();
  }

  #routed() {
    return this.#ctx.ui.router.current().sessionID ?? this.#unstarted;
  }

  #hasOpen(session) {
    return session === this.#routed() || this.#ctx.ui.tabs.list().some((tab) => tab.sessionID === session);
  }

  #locationOf(session) {
    return (session && this.#ctx.data.session.get(session)?.location) ?? this.#home();
  }

  /** Attach to the session on screen, and give its id. */
  #follow(session = this.#routed()) {
    if (session !== this.#link.session) {
      this.#arrange({});
      this.#painter.forget();
    }
    this.#link.follow(session, this.#locationOf(session));
    return session;
  }

  /** Python begins with no card in focus, and counts inputs from the start. */
  #greeting() {
    this.#inputs = 0;
    this.#fences.retry();
    this.#arrange({});
    return [["terminal", this.#screen()], ...this.#sizes(), ...this.#beginning()];
  }

  /** What the server half needs to start the home screen's session. */
  #beginning() {
    const { providerID, modelID: id, variant } = this.#ctx.ui.model.current() ?? {};
    return this.#link.session === this.#unstarted ? [["unstarted", { model: id && { providerID, id, variant } }]] : [];
  }

  #started() {
    const sessionID = this.#unstarted;
    if (this.#routed() === sessionID) this.#ctx.ui.router.navigate({ type: "session", sessionID });
    this.#unstarted = newSessionID();
  }

  #describe() {
    for (const message of [["screen", this.#screen()], ...this.#sizes()]) this.#link.send(...message);
  }

  #screen() {
    const { width, height } = this.#ctx.renderer;
    const set = VARIABLES.filter((name) => name in process.env).map((name) => [name, process.env[name]]);
    const terminal = { ...Object.fromEntries(set), platform: process.platform };
    return { columns: width, rows: height, margin: MARGIN, background: this.#ctx.themeMode, terminal };
  }

  #sizes() {
    return this.#painter.widths().map((size) => ["size", size]);
  }

  #dock(input) {
    const ctx = this.#ctx;
    const focus = { id: "cuecard.focus", title: "Focus the newest card", group: "Cuecard", bind: "alt+g" };
    ctx.keymap.layer(() => ({ commands: [{ ...focus, palette: true, run: () => this.#enter() }] }));
    createEffect(on(() => [input.sessionID, this.#locationOf(input.sessionID).directory], ([session]) => this.#follow(session)));
    const restyle = () => (this.#painter.repaint(), this.#describe());
    createEffect(on(() => [ctx.themeMode, ctx.theme.text.base], restyle, { defer: true }));
    return this.#painter.block(DOCK);
  }

  #commands() {
    const { name, summary } = COMMAND;
    const run = (line = "") => void this.#command(line).catch((error) => this.#warn(error.message));
    const command = { id: "cuecard.card", title: summary, group: "Cuecard", slash: { name, arguments: true }, run };
    this.#ctx.keymap.layer(() => ({ mode: "global", commands: [command] }));
    return null;
  }

  async #command(line) {
    const sessionID = this.#routed();
    const asks = line.trim() === "annotate" && sessionID !== this.#unstarted;
    const messages = asks ? await this.#ctx.client.session.context({ sessionID }) : [];
    const texts = messages
      .filter(({ type }) => type === "assistant")
      .map(({ content }) => content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n"));
    this.#follow(sessionID);
    for (const message of this.#beginning()) this.#link.send(...message);
    this.#input("command", { line, answer: texts.findLast((text) => text.trim()) });
    this.#focused = true;
  }

  #enter() {
    this.#input("enter");
    // Keys typed before Python answers are the card's already.
    this.#focused = true;
  }

  #input(kind, given = {}) {
    this.#link.send("input", { number: ++this.#inputs, kind, ...given });
  }

  /** A dialog or a question that the host has opened meanwhile takes the keyboard back. */
  #holdsKeyboard() {
    const stands = this.#link.session === this.#unstarted ? this.#routed() === this.#unstarted : this.#painter.at(DOCK);
    if (this.#focused && (this.#ctx.keymap.mode.current() !== "base" || !stands)) this.#leave();
    return this.#focused;
  }

  #key(key) {
    if (key.replayed || !this.#holdsKeyboard()) return;
    if (key.ctrl && key.name === "c") return this.#leave();
    if (this.#scrolledAway()) {
      // A press must wait until the card, and so its message, can be read again.
      this.#input("dock");
      if (["return", "space"].includes(key.name)) return this.#take(key);
    }
    this.#keys.push({ ...key });
    this.#take(key, key.raw);
  }

  #paste(paste) {
    if (this.#holdsKeyboard()) this.#take(paste, `\x1b[200~${this.#core.decodePasteBytes(paste.bytes).replaceAll("\x1b", "")}\x1b[201~`);
  }

  #take(event, data) {
    event.preventDefault();
    event.stopPropagation();
    if (data) this.#input("keys", { data });
  }

  #scrolledAway() {
    const block = !this.#full && this.#place !== DOCK && this.#place && this.#painter.at(this.#place);
    const foot = block && block.y + block.height;
    return block && (foot < Math.min(block.height, FOOT_ROWS) || foot > this.#painter.at(DOCK).y);
  }

  #leave() {
    this.#input("leave");
    this.#arrange({});
  }

  #mouse(place, event, block) {
    const wheel = event.type === "scroll" && ["up", "down"].includes(event.scroll?.direction);
    // Over a card without focus, the wheel scrolls the transcript.
    if (wheel ? !this.#focused && place !== DOCK : !MOUSE[event.type] || (event.type === "down" && event.button !== 0)) return;
    if (wheel || event.type === "down") event.stopPropagation();
    if (event.type === "down") event.preventDefault();
    const [x, y] = event.type === "out" ? [-1, -1] : [event.x - block.x, event.y - block.y];
    this.#input("mouse", { place, action: wheel ? event.scroll.direction : MOUSE[event.type], x, y });
  }

  #notice(method, params) {
    const { renderer } = this.#ctx;
    if (method === "frames") this.#painter.take(params.frames);
    else if (method === "layout" && params.number === this.#inputs) this.#arrange(params);
    else if (method === "lost") this.#arrange({});
    else if (method === "started") this.#started();
    else if (method === "write") writeSync(1, params.sequence);
    else if (method === "warn") this.#warn(params.text);
    else if (method === "bounce") {
      const at = this.#keys.findIndex((key) => key.raw === params.data);
      const key = at >= 0 && new this.#core.KeyEvent(this.#keys.splice(0, at + 1).at(-1));
      this.#returnKeyboard();
      if (key) renderer.keyInput.emit("keypress", Object.assign(key, { replayed: true }));
    } else if (method === "open" || method === "copy") {
      ({ open, copy })[method](params, this.#python, renderer).catch((error) => this.#warn(error.message));
    }
  }

  #warn(message) {
    this.#ctx.ui.toast.show({ message, variant: "warning", duration: 10000 });
  }

  #arrange({ focus, full }) {
    const { renderer, theme } = this.#ctx;
    [this.#focused, this.#place, this.#keys] = [Boolean(focus || full), focus, []];
    if (!this.#focused) this.#returnKeyboard();
    else if (!this.#composer && (this.#composer = renderer.currentFocusedRenderable)) {
      // Otherwise its cursor would blink on, as if typing went there.
      this.#composer.showCursor = false;
    }
    if (full && !this.#full) {
      const whole = { position: "absolute", left: 0, top: 0, width: "100%", height: "100%", zIndex: 10000 };
      this.#full = new this.#core.BoxRenderable(renderer, { ...whole, backgroundColor: theme.background.base });
      this.#full.add(this.#painter.block(FULL));
      renderer.root.add(this.#full);
    } else if (!full && this.#full) this.#full = void this.#full.destroyRecursively();
  }

  #returnKeyboard() {
    if (this.#composer && !this.#composer.isDestroyed) this.#composer.showCursor = true;
    this.#composer = undefined;
  }
}
