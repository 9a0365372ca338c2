const BITS = Array.from({length: 16}, (_, i) => 15 - i)
const hex = (v: number) => "0x" + v.toString(16).toUpperCase().padStart(4, "0")
const isSet = (b: number) => (state.value >> b) & 1

function assign(v: number) {
  state.value = v & 0xffff
  state.error = ""
}
assign(0x00a5)

ui.css(`
.bits { display: grid; grid-template-columns: repeat(16, 1fr); gap: 3px }
.index { text-align: center; color: #888888 }
.bit { text-align: center; font-weight: bold; padding: 8px 0; border-radius: 4px; background: #444444; color: #dddddd }
.on { background: var(--accent); color: #ffffff }
`)

ui.mount({
  describe: () => col([
    el("div", [
      ...BITS.map(b => el("div", String(b), {class: "index"})),
      ...BITS.map(b => el("div", String(isSet(b)), {class: isSet(b) ? "bit on" : "bit", key: "bit" + b, actions: {click: "toggle"}})),
    ], {class: "bits"}),
    row([
      input("hex", {label: "Hex (Enter to set)", text: hex(state.value)}),
      input("dec", {label: "Decimal (Enter to set)", text: String(state.value)}),
    ], {gap: "md"}),
    !!state.error && text(state.error, {tone: "error"}),
    kv({
      Binary: state.value.toString(2).padStart(16, "0").match(/.{4}/g).join(" "),
      Signed: String((state.value << 16) >> 16),
      "Bits set": BITS.filter(isSet).join(", ") || "none",
    }),
    row([button("clear", "Clear"), button("invert", "Invert"), button("shl", "<< 1"), button("shr", ">> 1"), button("use", {text: "Use value", variant: "primary"})], {gap: "sm", wrap: true}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "send") {
      const s = ev.text.trim()
      const v = ev.key === "hex" ? (/^(0x)?[0-9a-f]+$/i.test(s) ? parseInt(s, 16) : NaN) : (/^\d+$/.test(s) ? Number(s) : NaN)
      if (v <= 0xffff) assign(v)
      else state.error = "Enter a value from 0 to 65535 (0xFFFF)."
    }
    if (ev.type !== "action") return
    if (ev.act === "toggle") assign(state.value ^ (1 << Number(ev.key.slice(3))))
    if (ev.key === "clear") assign(0)
    if (ev.key === "invert") assign(~state.value)
    if (ev.key === "shl") assign(state.value << 1)
    if (ev.key === "shr") assign(state.value >> 1)
    if (ev.key === "use") ui.post(`Set the register to ${hex(state.value)} (${state.value})`)
  },
})
