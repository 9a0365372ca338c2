// What is drawn where, and the way of each key to Python.
//
// A card has the keyboard in three ways. In the transcript, a click gives it to the card's ear (`ear.js`). In the
// full pane the ear has it, but for Tab. Off Claude Code's fullscreen layout there are no ears, and a hidden field
// takes the text. No key may slip past these to the prompt, where Shift+Tab changes the permission mode.

export const PANE = "card";
const FULL = "full";
// An ear's keys come a frame late. Tab and pastes go past it, and wait this many milliseconds for those before them.
const EAR_LAG = 50;
// Keys that were meant for a card may still come for this long after it has let go.
const AFTERMATH = 1000;

const NAMED = /^(up|down|left|right|home|end|insert|delete|pageup|pagedown|return|enter|tab|backspace|f\d+)$/;

const isText = (event) => Boolean(event?.key) && !event.ctrl && !event.meta && !NAMED.test(event.key);
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

/**
 * The keys that changed the hidden field, and how many letters are now behind its caret. The field holds what was
 * typed into all of the card's, so its text is never typed again. Arrows that were read with other keys move its caret.
 */
export function keysBetween(earlier, text, behind) {
  const [before, now] = [[...earlier], [...text]];
  const most = Math.min(before.length, now.length);
  let [head, tail] = [0, 0];
  const sharesTail = () => now.at(-1 - tail) === before.at(-1 - tail);
  // Among equal letters, the change is taken to be at the caret.
  while (tail < Math.min(most, behind) && sharesTail()) tail++;
  while (head + tail < most && now[head] === before[head]) head++;
  while (head + tail < most && sharesTail()) tail++;
  const arrows = (tail > behind ? "\x1b[D" : "\x1b[C").repeat(Math.abs(tail - behind));
  const added = now.slice(head, now.length - tail).join("");
  return [arrows + "\x7f".repeat(before.length - head - tail) + (added.includes("\n") ? pasted(added) : added), tail];
}

export class Screen {
  #host;
  #tell;
  #frames = new Map();
  #asked = new Map();
  #heard = new Map();
  #early = [];
  #typed = "";
  /** How many letters of the hidden field stand behind its caret. */
  #behind = 0;
  #number = 0;
  #viewport = { columns: 80, rows: 24 };
  #leftAt = 0;
  /** A new name makes a new ear, which is the only way to give the keyboard back. */
  #ears = 0;
  #clicked = false;
  #open = false;
  #unseatedAt = Infinity;
  background = null;

  constructor(host, tell) {
    [this.#host, this.#tell] = [host, tell];
  }

  describe() {
    return { columns: this.#viewport.columns, rows: this.#viewport.rows, margin: 0, background: this.background };
  }

  /** Whether the person may take the keyboard to be a card's. */
  get engaged() {
    return this.#clicked || this.#open || Date.now() - this.#leftAt < AFTERMATH;
  }

  /** Whether the pane shows the card, and has the keyboard. */
  get seated() {
    return this.#unseatedAt === Infinity;
  }

  /** Python is new, or has taken up another conversation. */
  reset() {
    this.#asked.clear();
    this.#letGo();
  }

  // What Python tells

  frames({ frames }) {
    for (const [place, { lines }] of Object.entries(frames)) this.#frames.set(place, lines);
    this.#host.redraw();
  }

  layout({ focus, full, number }) {
    if (number < this.#number) return;
    if (!full && (this.#open || (this.#clicked && !focus))) this.#letGo();
  }

  bounce({ data }) {
    if (!/[\x00-\x1f\x7f]/.test(data)) this.#host.type(data);
  }

  // What the person does

  next() {
    return ++this.#number;
  }

  act(kind, given) {
    this.#tell("input", { number: this.next(), kind, ...given });
  }

  key({ key, shift, meta, ctrl }) {
    this.act("key", { key, shift, meta, ctrl });
  }

  /** A key that has come by the same way as Tab, and so is later than any that waits. */
  press(event) {
    this.#flush(Infinity);
    this.key(event);
  }

  opened() {
    this.#open = true;
  }

  closed() {
    if (this.#open) this.act("leave");
    [this.#open, this.#typed] = [false, ""];
  }

  /** An ear's post. Gives its next props. */
  hear(place, { id, events }) {
    let last;
    for (const event of events.filter(({ count }) => count > (this.#heard.get(id) ?? 0))) {
      const waiting = this.#early.length;
      this.#flush(event.at);
      // Text that is read at once comes in one piece, unless a Tab stood in it.
      const isCut = isText(last) && isText(event) && event.sameRead;
      if (isCut && waiting === this.#early.length) this.#early.shift()?.job();
      last = event;
      this.#heard.set(id, event.count);
      const { action, x, y } = event;
      if (action === "press" && place !== FULL) this.#clicked = true;
      if (action) this.act("mouse", { place, action, x, y });
      else this.key(event);
    }
    return { heard: this.#heard.get(id) ?? 0 };
  }

  /** Tab has tried to move Claude Code's own focus, to the stop before or after the card. */
  tab(stop) {
    this.#inTurn(() => this.key({ key: "tab", shift: stop === "before" }));
  }

  /** A key has come to the prompt. That is the only sign of an Esc in the transcript. */
  atPrompt() {
    if (this.#clicked && !this.#open) this.act("leave");
  }

  /** Claude Code hands every paste to the prompt. True if a card takes this one. */
  paste(text) {
    // A paste is what unseats a full pane. A later one is for the prompt.
    if (this.#open ? Date.now() - this.#unseatedAt > 4 * EAR_LAG : !this.#clicked) return false;
    this.#inTurn(() => this.act("keys", { data: pasted(text) }));
    return true;
  }

  #inTurn(job) {
    const at = Date.now();
    this.#early.push({ job, at });
    this.#host.after(EAR_LAG, () => this.#flush(at + 1));
  }

  #flush(before) {
    while (this.#early[0]?.at < before) this.#early.shift().job();
  }

  #type(text) {
    const [keys, behind] = keysBetween(this.#typed, text, this.#typed ? this.#behind : 0);
    [this.#typed, this.#behind] = [text, behind];
    this.#flush(Infinity);
    this.act("keys", { data: keys });
  }

  #letGo() {
    if (this.#clicked || this.#open) this.#leftAt = Date.now();
    if (this.#open) this.#host.closePane();
    this.#frames.delete(FULL);
    this.#asked.delete(FULL);
    [this.#clicked, this.#open, this.#typed] = [false, false, ""];
    this.#ears++;
    this.#host.redraw();
  }

  // Drawing

  /** A card at its call, or nothing where there is none. */
  block(elements, place, viewport) {
    const lines = this.#lines(place, viewport, viewport.columns);
    return lines && elements.Box({ marginTop: 1, children: this.#card(elements, lines, viewport.isFullscreen && { hearsTab: true }) });
  }

  pane(elements, { bodyColumns, scroll, placement, isFocused }, viewport) {
    const { Box, Button, Input, Text } = elements;
    const seated = viewport.isFullscreen ? placement === FULL : isFocused;
    this.#unseatedAt = seated ? Infinity : Math.min(this.#unseatedAt, Date.now());
    if (viewport.isFullscreen && !seated) {
      const next = isFocused ? "Claude Code has a question: press esc, and later type /card." : "Click here or type /card to go on.";
      return Text({ children: `The card keeps your work. ${next}` });
    }
    const lines = this.#lines(FULL, viewport, bodyColumns, scroll.bodyRows) ?? [];
    const hidden = (children) => Box({ height: 0, overflow: "hidden", children });
    const stop = (key) => hidden(Button({ key, label: key, onPress() {} }));
    const onSubmit = () => {
      this.#typed = "";
      this.press({ key: "return" });
    };
    const field = () => hidden(Input({ key: "field", autoFocus: true, onInput: (text) => this.#type(text), onSubmit }));
    const card = this.#card(elements, lines, placement === FULL && {}, scroll.bodyRows);
    return Box({ flexDirection: "column", children: [stop("before"), card, ...(placement === FULL ? [] : [field()]), stop("after")] });
  }

  /** With `props`, it has an ear. */
  #card({ Box, Text, Client }, lines, props, height = lines.length) {
    const rows = lines.map((spans) => Text({ wrap: "truncate-end", children: spans.length ? spans.map((span) => Text(span)) : " " }));
    const ear = () => Client({ key: `ear-${this.#ears}`, module: "./ear.js", props, width: "100%", height, autoFocus: true });
    const over = props ? [Box({ position: "absolute", top: 0, left: 0, right: 0, height, children: ear() })] : [];
    return Box({ flexDirection: "column", width: "100%", height, flexShrink: 0, children: [...rows, ...over] });
  }

  /** The last frame of a place. Python draws it again if it has not been asked for this size. */
  #lines(place, viewport, width, room) {
    if (viewport.columns !== this.#viewport.columns || viewport.rows !== this.#viewport.rows) {
      this.#viewport = viewport;
      this.#asked.clear();
      this.#tell("screen", this.describe());
    }
    if (this.#asked.get(place) !== `${width} ${room}`) {
      this.#asked.set(place, `${width} ${room}`);
      this.#tell("size", { place, width, room });
    }
    return this.#frames.get(place);
  }
}
