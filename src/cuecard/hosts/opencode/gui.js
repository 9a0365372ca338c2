// The plugin's half in the desktop app: a side panel with the session's cards. This is the body of a function
// of `require` and `ctx`; `STYLESHEET`, `mountCards` and `Link` precede it.
const { Command, Panel } = require("@opencode/plugin/gui");
const { createEffect, on, onCleanup } = require("solid-js");

const TAB = { id: "cards", title: "Cards" };
const FRAME_STYLE = `
  :host { display: block; height: 100%; overflow: auto; }
  main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; padding: 12px; user-select: text; }
  main:empty::before { content: "No cards in this session yet."; opacity: 0.6; font-size: 13px; }`;

const panel = document.createElement("div");
const shadow = panel.attachShadow({ mode: "open" });
const style = Object.assign(document.createElement("style"), { textContent: STYLESHEET + FRAME_STYLE });
// The app sends any typing that no field of its own has to the composer.
for (const name of ["keydown", "paste"]) {
  shadow.addEventListener(name, (event) => event.metaKey || event.ctrlKey || event.stopPropagation());
}

let cards;
let visible = false;

const link = new Link(ctx.client, {
  greeting() {
    const root = document.createElement("main");
    cards?.unmount();
    shadow.replaceChildren(style, root);
    const options = { open: (url) => ctx.system.openExternal(url), height: () => panel.clientHeight || null };
    cards = mountCards(root, (message) => link.send("page", message), options);
    return [["pages"], ["visible", { visible }]];
  },
  showing: (session) => ctx.sessions.list().some(({ id }) => id === session) || link.session === session,
  onNotice(method, { frames, keys, arrived, text }) {
    if (method === "warn") ctx.toast.show({ title: text, variant: "error" });
    if (method !== "pages") return;
    frames.forEach((frame) => cards.receive(frame));
    cards.keep(keys);
    if (!arrived) return;
    reveal();
    requestAnimationFrame(() => panel.scrollTo(0, shadow.lastChild.lastChild.offsetTop - panel.offsetTop));
  },
});

function reveal() {
  const session = ctx.sessions.current();
  if (session) ctx.layout.open(`${ctx.id}:${TAB.id}`, session);
}

const watcher = new IntersectionObserver((changes) => {
  visible = changes.at(-1).isIntersecting;
  link.send("visible", { visible });
});
watcher.observe(panel);

const shown = () => ctx.sessions.current();
createEffect(on(() => shown()?.location && shown().id, (id) => id === link.session || link.attach(id, shown()?.location)));
createEffect(on(() => shown()?.server.connected, (connected, before) => connected && before === false && link.reconnect()));
onCleanup(() => {
  watcher.disconnect();
  link.close();
});

ctx.add(Panel, { id: TAB.id, region: "side", list: ({ open }) => (open.includes(TAB.id) ? [TAB] : []), render: () => panel });
ctx.add(Command, { id: "cards", title: "Show cards", bind: "alt+g", run: reveal });
