state.rows = Array(8).fill(0)
const hexByte = (v: number) => "0x" + v.toString(16).toUpperCase().padStart(2, "0")
ui.css(`.pixels{display:grid;grid-template-columns:repeat(8,3ch) 8ch} .c{text-align:center} .on{background:var(--accent);font-weight:bold} .off{color:#888888}`)
ui.mount({
  describe: () => col([
    el("div", state.rows.flatMap((v: number, r: number) => [
      ...Array.from({length: 8}, (_, c) => {
        const on = v & (128 >> c)
        return el("div", on ? "■" : "·", {class: on ? "c on" : "c off", key: `p${r * 8 + c}`, actions: {click: "toggle"}})
      }),
      el("div", hexByte(v), {class: "c"}),
    ]), {class: "pixels"}),
    row([button("send", {text: "Send bytes", variant: "primary"}), button("invert", "Invert"), button("clear", "Clear")], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.act === "toggle") { const i = Number(ev.key.slice(1)); state.rows[i >> 3] ^= 128 >> (i & 7) }
    if (ev.key === "invert") state.rows = state.rows.map((v: number) => v ^ 255)
    if (ev.key === "clear") state.rows = Array(8).fill(0)
    if (ev.key === "send") ui.post(`My 8x8 icon, top row first, high bit on the left: ${state.rows.map(hexByte).join(", ")}`)
  },
})
