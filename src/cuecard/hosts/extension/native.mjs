// Native drawing inside omp in Tern. Python makes the trees; omp owns the terminal and the reconciling.
// Later 18.x releases call `describe` hooks, and 19 takes reactive nodes. 18.2 has neither, and gets lines.

const NOTHING = { k: "col" };
const optional = (load) => load().catch(() => ({}));
const isField = (kind) => kind === "input" || kind === "editor";

/** A frame as one wire node. Python sends lines where it has no card to draw. */
const treeOf = (frame) =>
  frame?.tree ?? { id: "lines", k: "ansi", p: { text: frame?.lines?.join("\n") ?? "" } };

class Native {
  constructor(screen, tui) {
    this.screen = screen;
    this.tui = tui;
  }

  /** Register a frame's new pictures before it is drawn. Nodes name them by SHA-256, as omp does. */
  receive(_place, { blobs = [] }) {
    for (const { mime, data } of blobs) this.registerBlob?.(Buffer.from(data, "base64"), mime);
  }

  send(place, id, { type, key: _key, ...fields }) {
    this.screen.input("event", { place, event: { ...fields, ev: type, id } });
  }
}

class Described extends Native {
  #context;
  #described = new WeakMap();
  #fields = new Map();
  #sheets = new Map();
  #loading;

  constructor(screen, tui, probes, modules) {
    super(screen, tui);
    this.modules = modules;
    this.probes = probes;
  }

  /** The same node for as long as the frame is the same, which tells omp that nothing has changed. */
  describe(place, cx) {
    if (cx !== this.#context) this.#greet(cx);
    const frame = this.screen.frame(place);
    if (!frame) return NOTHING;
    for (const [name, message] of Object.entries(frame.sheets ?? {})) {
      if (this.#sheets.get(name) !== message) this.tui.terminal.write(message);
      this.#sheets.set(name, message);
    }
    if (!this.#described.has(frame))
      this.#described.set(frame, { k: "col", c: [this.#node(place, treeOf(frame))] });
    return this.#described.get(frame);
  }

  /** `key` is a path of keys, with `%`, `/` and `^` escaped. Its last part is the node's id. */
  handle(place, event) {
    const id = event.key.slice(event.key.lastIndexOf("/") + 1);
    this.send(place, id.replace(/%[\dA-F]{2}/gi, decodeURIComponent), event);
  }

  /** omp makes a new context when it opens a new surface, which has none of our sheets. */
  #greet(cx) {
    this.#context = cx;
    this.#sheets.clear();
    const { kinds, features } = this.probes;
    const hello = {
      kinds: kinds.filter((kind) => cx.supports(kind)),
      features: features.filter((name) => cx.feature(name)),
    };
    this.#loading ??= optional(this.modules.blobs);
    // Trees are asked for only once their pictures can be registered.
    this.#loading.then(({ registerNativeBlob }) => {
      this.registerBlob = registerNativeBlob;
      if (JSON.stringify(this.screen.hello) === JSON.stringify(hello)) return;
      this.screen.hello = hello;
      this.tui.requestRender();
    });
  }

  #node(place, { id, k, p, c }) {
    const node = { k, p, c: c?.map((child) => this.#node(place, child)), key: id };
    return isField(k) ? Object.assign(this.#field(place, id), { node }) : node;
  }

  /** omp gives the caret and `send` only to a component's first field, so each field is a component. */
  #field(place, id) {
    const name = `${place}\n${id}`;
    if (!this.#fields.has(name)) {
      const field = {
        ours: true,
        render: () => [],
        invalidate() {},
        describe: () => field.node,
        handleNativeEvent: (event) => this.send(place, id, event),
        handleInput: (data) => this.screen.keys(data),
      };
      this.#fields.set(name, field);
    }
    return this.#fields.get(name);
  }

  /** The component that should have the keyboard, so that Tern shows its caret. */
  caret(place) {
    const id = this.screen.frame(place)?.caret;
    return id ? this.#field(place, id) : undefined;
  }
}

class Reactive extends Native {
  #versions = new Map();

  constructor(screen, tui, { signal, jsx }) {
    super(screen, tui);
    this.signal = signal;
    this.jsx = jsx;
    this.unplaced = signal(0);
  }

  receive(place, frame) {
    super.receive(place, frame);
    const known = this.#versions.has(place);
    this.#version(place).set(frame);
    if (!known) this.unplaced.set(frame);
  }

  /** Nodes in Tern and a canvas elsewhere. Either repaints when its place gets a frame. */
  adapt(component) {
    if (!component.place) return component;
    const follow = () => {
      const place = component.place();
      (this.#versions.get(place) ?? this.unplaced)();
      return place;
    };
    if (!this.screen.hello)
      return this.jsx("canvas", { paint: (width) => (follow(), component.render(width)) });
    const children = () => {
      const place = follow();
      return this.#node(place, treeOf(this.screen.frame(place)));
    };
    return this.jsx("col", { children });
  }

  #version(place) {
    if (!this.#versions.has(place)) this.#versions.set(place, this.signal());
    return this.#versions.get(place);
  }

  #node(place, { id, k, p: { key: propKey, ...props } = {}, c }) {
    const children = c?.map((child) => this.#node(place, child));
    return this.jsx(k, { ...props, propKey, children, onEvent: (event) => this.send(place, id, event) }, id);
  }
}

/** The bridge for this release of omp, which is told by what its terminal object can do. */
export async function connect(screen, tui, probes, modules) {
  if (tui.setFocus) return new Described(screen, tui, probes, modules);
  const loaded = await Promise.all(Object.values(modules).map(optional));
  const { signal, jsx, registerNativeBlob } = Object.assign({}, ...loaded);
  if (!signal || !jsx) return undefined;
  // This release does not say what the terminal draws, so Python assumes the newest. It takes no stylesheets.
  if (tui.live?.native) screen.hello = { features: ["blobs"] };
  return Object.assign(new Reactive(screen, tui, { signal, jsx }), { registerBlob: registerNativeBlob });
}
