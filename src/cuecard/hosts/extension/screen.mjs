// The host's terminal: the frames that Python has drawn, the keyboard, the dock and the full screen.
import { spawn } from "node:child_process";

const DOCK = "dock";
const FULL = "full";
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
  #keyboard = { ours: true, render: () => [], invalidate() {}, handleInput: (data) => this.keys(data) };
  #holder;
  #editor;
  #release;
  #closeFull;
  #fullHost;
  #mounted;
  #watched;
  #painted = new Set();
  #room;
  #keyed = false;
  /** What the terminal draws natively, once omp has said that it does. */
  hello;

  /** `native` is given in omp alone, and connects to its native drawing. */
  constructor({ native, tell, act }) {
    this.#connect = native;
    this.#tell = tell;
    this.#act = act;
  }

  async attach(ctx) {
    this.layout({});
    this.#ctx = ctx;
    // Only a widget's factory is given the terminal.
    this.#widget((tui) => ((this.#tui = tui), this.text([])));
    if (this.#connect) this.#native ??= await this.#connect(this, this.#tui);
    this.#widget(undefined);
  }

  detach() {
    this.layout({});
    this.#ctx = undefined;
  }

  describe() {
    const { columns, rows } = this.#tui.terminal ?? this.#tui.size();
    const { appearance, isLight } = this.#ctx.ui.theme;
    const background = appearance ?? (isLight ? "light" : "dark");
    const screen = { columns, rows, margin: this.#connect ? 2 : 0, background, hello: this.hello };
    this.#told = JSON.stringify(screen);
    return screen;
  }

  askAgain() {
    this.#failure = this.#room = undefined;
    this.#asked.clear();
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
    return { render: (width) => safe.map((line) => `\x1b[2m${crop(line, width)}\x1b[22m`), invalidate() {} };
  }

  /** A component in the form that this release of the host takes. */
  adapt(component) {
    return this.#native?.adapt?.(component) ?? component;
  }

  /** The latest frame of a place. Asking for it keeps Python up to date with the terminal. */
  frame(place) {
    if (this.#ctx) {
      const told = this.#told;
      const screen = this.describe();
      if (told !== this.#told) {
        this.#asked.clear();
        this.#tell("screen", screen);
      }
    }
    return this.#frames.get(place);
  }

  #lines(place, width) {
    const frame = this.frame(place);
    if (this.#watched) this.#painted.add(place);
    if (place && this.#ctx && frame?.width !== width && this.#asked.get(place) !== width) {
      this.#asked.set(place, width);
      this.#tell("size", { place, width });
    }
    if (!frame?.lines) return this.text(this.#failure && place ? [this.#failure] : []).render(width);
    return frame.width <= width ? frame.lines : frame.lines.map((line) => crop(line, width));
  }

  // What the person does

  input(kind, given = {}) {
    if (this.#ctx) this.#act({ number: ++this.#inputs, kind, ...given });
  }

  enter() {
    if (!this.#ctx) return;
    // The keys that follow are the card's even if they come before Python's answer.
    this.#takeKeyboard();
    // Docking would push a live block into omp's scrollback for good, so there `#watch` waits until it has to.
    this.input("enter", { docks: !this.#freezes });
  }

  keys(data) {
    this.#keyed = true;
    if (!CTRL_C.test(data)) return this.input("keys", { data });
    // This way out does not wait for Python.
    this.input("leave");
    this.layout({});
  }

  #mouse(place, { type, button, x, y, wheelDelta }) {
    if (!place) return undefined;
    // The wheel scrolls the transcript, unless a card has the keyboard.
    const wheel = type === "wheel" && (this.#release || this.#closeFull) && (wheelDelta < 0 ? "up" : "down");
    const action = wheel || (type === "click" && button === "left" && "press") || (type === "move" && "move");
    if (!action) return undefined;
    this.input("mouse", { place, action, x, y });
    return { handled: true, render: false };
  }

  /** `field` is the native component that has the caret, if one does. */
  #takeKeyboard(field) {
    const tui = this.#tui;
    if (!tui.setFocus) {
      this.#release ??= this.#ctx.ui.onTerminalInput((data) => {
        if (this.#closeFull) return undefined;
        this.keys(data);
        return { consume: true };
      });
      return;
    }
    const focused = () => (tui.getFocused ?? tui.getFocusedComponent).call(tui);
    const holder = field ?? this.#keyboard;
    if (this.#release && holder === this.#holder) return;
    if (!this.#release && !focused()?.ours) this.#editor = focused();
    // A dialog of the host's may take the keyboard at any time. It gives it back to the editor.
    const lost = () => {
      if (!this.#release || this.#holder !== holder) return;
      this.#release = undefined;
      this.input("leave");
    };
    const set = (has) => has || lost();
    Object.defineProperty(holder, "focused", { configurable: true, get: () => focused() === holder, set });
    this.#holder = holder;
    this.#release = () => focused()?.ours && tui.setFocus(this.#editor);
    tui.setFocus(holder);
  }

  #giveKeyboardBack() {
    const release = this.#release;
    this.#release = undefined;
    release?.();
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

  layout({ focus, dock = false, full, number = this.#inputs }) {
    // Later input is on its way, and the answer to that will say where things stand.
    if (!this.#ctx || number !== this.#inputs) return;
    this.#watched = !dock && !full && this.#freezes && focus;
    const widget = dock ? this.#dock : this.#watched ? this.#watch : undefined;
    if (widget !== this.#mounted) this.#widget(widget);
    if (!full) this.#closeFull?.();
    if (focus && !full) this.#takeKeyboard(this.#native?.caret?.(focus));
    else this.#giveKeyboardBack();
    if (full && !this.#closeFull) this.#openFull();
    this.#repaint();
  }

  bounce({ data }) {
    if (this.#editor?.handleInput) this.#editor.handleInput(data);
    else if (!/\p{Cc}/u.test(data)) this.#ctx?.ui.pasteToEditor(data);
    this.#repaint();
  }

  /** Lend the terminal to an editor. */
  async edit({ command: [program, ...words], folder }) {
    const run = () =>
      new Promise((resolve) => {
        spawn(program, words, { cwd: folder, stdio: "inherit" })
          .on("error", resolve)
          .on("close", () => resolve());
      });
    const tui = this.#tui;
    const suspend = async () => {
      tui.stop();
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
    return Boolean(this.#connect && this.#tui.setFocus && !this.hello);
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
    const view = {
      ...this.component(() => FULL),
      describe: undefined,
      handleInput: (data) => this.keys(data),
    };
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
    this.#ctx.ui.custom(factory, { overlay: true, overlayOptions }).then(closed, closed);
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
