// The host's terminal: the frames that Python has drawn, the dock and the full screen.
import { spawn } from "node:child_process";
import { Keyboard } from "./keyboard.mjs";

const DOCK = "dock";
const FULL = "full";
const PROBE = "cuecard-probe";
const CTRL_C = /^(\x03|\x1b\[99;5(:1)?u|\x1b\[27;5;99~)$/;
const PIECE = /\x1b\[[\d;:]*m|\x1b[\]_P].*?(?:\x07|\x1b\\)|./gsu;
const ONE_CELL = /[ -~\u00a0-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc\u2800-\u28ff]/;

/** A line that surely fits, for the moment until Python has drawn at the new width. A wider one ends pi. */
function crop(line, width) {
  let cells = 0;
  return line.replace(PIECE, (piece) => {
    if (piece.length > 2) return piece;
    cells += ONE_CELL.test(piece) ? 1 : 2;
    return cells <= width ? piece : "";
  });
}

export class Screen {
  #connect;
  #tell;
  #act;
  #ctx;
  #tui;
  #native;
  #told;
  #failure;
  #frames = new Map();
  #asked = new Map();
  #blocks = new Map();
  #inputs = 0;
  #closeFull;
  #fullHost;
  #mounted;
  #watched;
  #painted = new Set();
  #room;
  #recent = [];
  #keyed = false;
  keyboard = new Keyboard({ keys: (data) => this.#keys(data), lost: () => this.input("leave") });

  /** `native` is given in omp alone, and connects to its native drawing. */
  constructor({ native, tell, act }) {
    this.#connect = native;
    this.#tell = tell;
    this.#act = act;
  }

  async attach(ctx) {
    this.layout({});
    this.#ctx = ctx;
    // Only a widget's factory is given the terminal. omp 19 may not run it before its next frame.
    ctx.ui.setWidget(PROBE, (tui) => {
      this.#tui = tui;
      queueMicrotask(() => (ctx.ui.setWidget(PROBE, undefined), this.#report()));
      return this.text([]);
    });
    this.keyboard.attach(ctx, this.#tui?.setFocus && this.#tui, Boolean(this.#connect));
    if (this.#connect) this.#native ??= await this.#connect(this);
  }

  get tui() {
    return this.#tui;
  }

  detach() {
    this.layout({});
    this.#ctx = undefined;
  }

  describe() {
    const { columns, rows } = this.#tui?.terminal ?? this.#tui?.size() ?? process.stdout;
    // pi, omp 18 and omp 19 each have their own word.
    const { appearance, isLight, dark = !isLight } = this.#ctx.ui.theme;
    const background = appearance ?? (dark ? "dark" : "light");
    const screen = { columns, rows, margin: this.#connect ? 2 : 0, background, hello: this.#native?.hello };
    this.#told = JSON.stringify(screen);
    return screen;
  }

  askAgain() {
    this.#failure = this.#room = undefined;
    this.#asked.clear();
  }

  /** Python has ended, and the next one counts inputs from nought. */
  reset() {
    this.#inputs = 0;
    this.layout({});
  }

  fail(text) {
    this.#failure = text;
    this.#repaint();
  }

  // Components

  /** A component that paints the place that `place()` names. */
  component(place) {
    return {
      place,
      render: (width) => this.#lines(place(), width),
      invalidate() {},
      handleMouse: (event) => this.#mouse(place(), event),
      describe: (cx) => this.#native?.describe?.(place(), cx) ?? null,
      handleNativeEvent: (event) => this.#native.handle(place(), event),
    };
  }

  /** The one component of a card, for as long as the session lasts. */
  block(place) {
    if (!this.#blocks.has(place))
      this.#blocks.set(
        place,
        this.component(() => place),
      );
    return this.#blocks.get(place);
  }

  text(lines) {
    const safe = lines.map((line) => line.slice(0, 500).replace(/[\p{Cc}\p{Cf}]/gu, " "));
    let drawn;
    // To omp, another array means that the component has changed.
    const render = (width) => {
      if (drawn?.width !== width)
        drawn = { width, lines: safe.map((line) => `\x1b[2m${crop(line, width)}\x1b[22m`) };
      return drawn.lines;
    };
    return { render, invalidate() {} };
  }

  /** A component in the form that this release of the host takes. */
  adapt(component) {
    return this.#native?.adapt?.(component) ?? component;
  }

  /** The latest frame of a place. Asking for it keeps Python up to date with the terminal. */
  frame(place) {
    this.#report();
    return this.#frames.get(place);
  }

  #report() {
    if (!this.#ctx) return;
    const told = this.#told;
    const screen = this.describe();
    if (told === this.#told) return;
    this.#asked.clear();
    this.#tell("screen", screen);
  }

  #lines(place, width) {
    const frame = this.frame(place);
    if (this.#watched) this.#painted.add(place);
    if (place && this.#ctx && this.#follows(place) && frame?.width !== width && this.#asked.get(place) !== width) {
      this.#asked.set(place, width);
      this.#tell("size", { place, width });
    }
    if (!frame?.lines) return this.text(this.#failure && place ? [this.#failure] : []).render(width);
    if (frame.width <= width) return frame.lines;
    return (this.#follows(place) ? frame.lines : frame.brief).map((line) => crop(line, width));
  }

  /** Whether Python draws this place again for a new width. It leaves older blocks as they are. */
  #follows(place) {
    return !this.#frames.get(place)?.brief || this.#recent.includes(place);
  }

  // What the person does

  input(kind, given = {}) {
    if (this.#ctx) this.#act({ number: ++this.#inputs, kind, ...given });
  }

  enter() {
    if (!this.#ctx) return;
    // The keys that follow are the card's even if they come before Python's answer.
    this.keyboard.take();
    // Docking would push a live block into omp's scrollback for good, so there `#watch` waits until it has to.
    this.input("enter", { docks: !this.#freezes });
  }

  /** `/card`, whose card has the keyboard at once. */
  command(line, answer) {
    if (!this.#ctx) return;
    this.keyboard.take();
    this.input("command", { line, answer });
  }

  #keys(data) {
    this.#keyed = true;
    if (!CTRL_C.test(data)) return this.input("keys", { data });
    // This way out does not wait for Python.
    this.input("leave");
    this.layout({});
  }

  #mouse(place, { type, button, x, y, wheelDelta }) {
    if (!place) return undefined;
    // The wheel scrolls the transcript, unless a card has the keyboard.
    const focused = this.keyboard.held || this.#closeFull;
    const wheel = type === "wheel" && focused && (wheelDelta < 0 ? "up" : "down");
    const action = wheel || (type === "click" && button === "left" && "press") || (type === "move" && "move");
    if (!action) return undefined;
    this.input("mouse", { place, action, x, y });
    return { handled: true, render: false };
  }

  // What Python says

  frames({ frames }) {
    for (const [place, frame] of Object.entries(frames)) {
      this.#frames.set(place, frame);
      if (this.#asked.get(place) === frame.width) this.#asked.delete(place);
      this.#native?.receive(place, frame);
    }
    // A block that this frame makes too tall freezes in it, which only the next frame shows.
    if (this.#watched) setTimeout(() => this.#repaint(), 100);
    this.#repaint();
    // pi spent its one unthrottled frame on the key, before Python could answer, and would hold this one back.
    if (this.#keyed && !this.#connect) queueMicrotask(() => this.#tui.renderNow?.());
    this.#keyed = false;
  }

  layout({ focus, dock = false, full, recent = this.#recent, number = this.#inputs }) {
    this.#recent = recent;
    // Later input is on its way, and the answer to that will say where things stand.
    if (!this.#ctx || number !== this.#inputs) return;
    this.#watched = !dock && !full && this.#freezes && focus;
    const widget = dock ? this.#dock : this.#watched ? this.#watch : undefined;
    if (widget !== this.#mounted) this.#widget(widget);
    if (!full) this.#closeFull?.();
    const field = focus && !full ? this.#native?.caret?.(focus) : undefined;
    if (focus && !full) this.keyboard.take(field);
    else this.keyboard.giveBack();
    // omp deletes a finished block and adds it again at each change, and Tern's caret would go with it.
    if (field && focus !== DOCK) this.input("dock");
    if (full && !this.#closeFull) this.#openFull();
    this.#repaint();
  }

  bounce({ data }) {
    this.keyboard.bounce(data);
    this.#repaint();
  }

  /** Have the terminal fill its clipboard, or ring. */
  write({ sequence }) {
    // omp 19 hands out no terminal.
    (this.#tui?.terminal ?? process.stdout).write(sequence);
  }

  /** Lend the terminal to an editor. */
  async edit({ command: [program, ...words], folder }) {
    // `spawn` throws some of its errors, and emits the others.
    const run = () =>
      new Promise((resolve, reject) => {
        spawn(program, words, { cwd: folder, stdio: "inherit" })
          .on("error", reject)
          .on("close", () => resolve());
      }).catch((error) => error);
    // omp 18 freezes every block as it stops, and one that looks focused for ever would mislead.
    if (this.#freezes && this.#mounted !== this.#dock) {
      this.input("dock");
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    const tui = this.#tui;
    const suspend = async () => {
      // Otherwise pi prints its last full screen into the scrollback, as it does when it ends.
      tui.stop({ preserveScreen: tui.mode === "fullscreen" });
      const error = await run();
      tui.start();
      tui.requestRender(true);
      return error;
    };
    const error = await (tui.suspend ? tui.suspend(run) : suspend());
    if (error) this.#ctx?.ui.notify(`Could not start ${program}: ${error.message}`, "warning");
  }

  /** omp 18 stops painting a block once it is in scrollback. */
  get #freezes() {
    return Boolean(this.#connect && this.#tui?.setFocus && !this.#native?.hello);
  }

  /** An empty widget. A frame that paints it and not the focused block shows that the block has frozen. */
  #watch = () => {
    const check = () => {
      if (this.#watched && this.#painted.has(DOCK) && !this.#painted.has(this.#watched)) {
        this.#watched = undefined;
        this.input("dock");
      }
      this.#painted.clear();
    };
    return { render: () => (this.#painted.add(DOCK), queueMicrotask(check), []), invalidate() {} };
  };

  #dock = () => {
    const dock = this.block(DOCK);
    if (this.#connect) return this.adapt(dock);
    // pi cuts off the foot of a widget that leaves no room for the editor, the status and one row of transcript.
    let measuring = false;
    const render = (width) => {
      if (measuring) return [];
      measuring = true;
      const others = this.#tui.children.slice(1).reduce((rows, part) => rows + part.render(width).length, 1);
      measuring = false;
      const room = Math.max(this.#tui.terminal.rows - others, 1);
      if (room !== this.#room) this.#tell("size", { place: DOCK, width, room: (this.#room = room) });
      return dock.render(width);
    };
    return { ...dock, render };
  };

  #openFull() {
    const view = Object.assign(
      this.keyboard.receiver(),
      this.component(() => FULL),
      { describe: undefined },
    );
    const overlayOptions = {
      fullscreen: true,
      width: "100%",
      maxHeight: "100%",
      anchor: "top-left",
      margin: 0,
    };
    let done;
    const close = (this.#closeFull = () => {
      this.#closeFull = undefined;
      this.#fullHost = undefined;
      done?.();
    });
    const factory = (host, _theme, _keys, finish) => {
      done = finish;
      this.#fullHost = host;
      if (this.#closeFull !== close) finish();
      return view;
    };
    const closed = () => this.#closeFull === close && (close(), this.input("leave"));
    // omp 19 reads `fullscreen` here, and 18 among the overlay's options.
    this.#ctx.ui.custom(factory, { overlay: true, fullscreen: true, overlayOptions }).then(closed, closed);
  }

  #widget(factory) {
    this.#mounted = factory;
    this.#ctx.ui.setWidget("cuecard", factory);
  }

  #repaint() {
    this.#tui?.requestRender();
    // From omp 19 on, each view has its own host.
    if (this.#fullHost !== this.#tui) this.#fullHost?.requestRender();
  }
}
