// Native drawing inside omp in Tern. Python makes the trees; omp owns the terminal and the reconciling.
// Later 18.x releases call `describe` hooks, and 19 takes reactive nodes. 18.2 has neither, and gets lines.

const NOTHING = { k: "col" };
const LATER_KINDS = ["el", "media", "button", "select", "switch", "slider", "stats", "skeleton"];
const optional = (load) => load().catch(() => ({}));
const isField = (kind) => kind === "input" || kind === "editor";

/** The id of the node that `path` leads to. omp joins the keys on the way with `/`, which ids hold too. */
function idAt({ id, c = [] }, path) {
  if (path === id) return id;
  if (!path.startsWith(`${id}/`)) return undefined;
  return c.map((child) => idAt(child, path.slice(id.length + 1))).find(Boolean);
}

class Native {
  constructor(screen) {
    this.screen = screen;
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
  /** What the terminal draws natively, once omp has said that it does. */
  hello;

  constructor(screen, probes, modules) {
    super(screen);
    this.modules = modules;
    this.probes = probes;
  }

  /** The same node for as long as the frame is the same, which tells omp that nothing has changed. */
  describe(place, cx) {
    if (cx !== this.#context) this.#greet(cx);
    // A click on a field moves the keyboard without warning.
    this.screen.keyboard.noteEditor();
    const frame = this.screen.frame(place);
    if (!frame) return NOTHING;
    for (const [name, message] of Object.entries(frame.sheets ?? {})) {
      if (this.#sheets.get(name) !== message) this.screen.tui.terminal.write(message);
      this.#sheets.set(name, message);
    }
    if (!this.#described.has(frame)) {
      // Python sends lines where it has no card to draw.
      const tree = frame.tree ?? { id: "lines", k: "ansi", p: { text: frame.lines.join("\n") } };
      this.#described.set(frame, { k: "col", c: [this.#node(place, tree)] });
    }
    return this.#described.get(frame);
  }

  handle(place, event) {
    const tree = this.screen.frame(place)?.tree;
    const id = tree && idAt(tree, event.key);
    if (id) this.send(place, id, event);
  }

  /** omp makes a new context at each greeting of the terminal, which may have none of our sheets by then. */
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
      this.hello = hello;
      this.screen.tui.requestRender();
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
      const handleNativeEvent = (event) => this.send(place, id, event);
      const field = this.screen.keyboard.receiver(() => handleNativeEvent({ type: "focus" }));
      Object.assign(field, { describe: () => field.node, handleNativeEvent });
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

  constructor(screen, { signal, jsx, registerBlob, nativeSupports }) {
    super(screen);
    Object.assign(this, { signal, jsx, registerBlob, nativeSupports, unplaced: signal(0) });
  }

  /** This release takes no stylesheets. Where it cannot say what the terminal draws, Python assumes the newest. */
  get hello() {
    if (!this.screen.tui?.live?.native) return undefined;
    const lacks = this.nativeSupports?.("col") ? LATER_KINDS.filter((kind) => !this.nativeSupports(kind)) : [];
    return { features: ["blobs"], lacks };
  }

  receive(place, frame) {
    super.receive(place, frame);
    const known = this.#versions.has(place);
    this.#version(place).set(frame);
    if (!known) this.unplaced.set(frame);
  }

  /** Nodes for a tree and a canvas for lines, made again whenever the place gets a frame. */
  adapt(component) {
    if (!component.place) return component;
    const children = () => {
      const place = component.place();
      (this.#versions.get(place) ?? this.unplaced)();
      const tree = this.screen.frame(place)?.tree;
      return tree ? this.#node(place, tree) : this.jsx("canvas", { paint: component.render });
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
export async function connect(screen, probes, modules) {
  if (screen.tui?.setFocus) return new Described(screen, probes, modules);
  const loaded = Object.assign({}, ...(await Promise.all(Object.values(modules).map(optional))));
  return loaded.signal && loaded.jsx ? new Reactive(screen, loaded) : undefined;
}
