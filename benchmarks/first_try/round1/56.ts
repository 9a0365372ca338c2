const view = new DataView(new ArrayBuffer(4))
const toBits = (x: number) => { view.setFloat32(0, x); return view.getUint32(0) }
const toFloat = (bits: number) => { view.setUint32(0, bits); return view.getFloat32(0) }
const show = (x: number) => (Object.is(x, -0) ? "-0" : String(x))

state.bits = toBits(0.1)
state.typed = "0.1"
state.error = ""

function bitRow(name: string, from: number, to: number, tone: string) {
  const cells = []
  for (let i = from; i >= to; i--) cells.push(el("span", [String((state.bits >>> i) & 1)], {key: `bit${i}`, class: `bit ${tone}`, actions: {click: "flip"}}))
  return col([text(span(name, "muted")), el("div", cells, {class: "bits"})], {gap: "none"})
}

ui.css(`
.bits { display: grid; grid-template-columns: repeat(23, 1fr) }
.bit { text-align: center; font-weight: bold; cursor: pointer }
.sign { color: var(--bad) }
.exponent { color: var(--ok) }
.mantissa { color: var(--accent) }
`)
ui.mount({
  describe() {
    const sign = state.bits >>> 31, exponent = (state.bits >>> 23) & 255, mantissa = state.bits & 0x7fffff
    const kind = exponent === 255 ? (mantissa ? "NaN" : "infinity") : exponent === 0 ? (mantissa ? "subnormal" : "zero") : "normal"
    const power = exponent ? exponent - 127 : -126, significand = (exponent ? 1 : 0) + mantissa / 2 ** 23
    return col([
      input("number", {label: "Number (press Enter)", placeholder: "0.1, -2.5e10, Infinity, NaN", text: state.typed}),
      !!state.error && text(state.error, {tone: "error"}),
      bitRow(`Sign: ${sign ? "negative" : "positive"}`, 31, 31, "sign"),
      bitRow(`Exponent: ${exponent}` + (kind === "normal" ? ` - 127 = ${power}` : " (special)"), 30, 23, "exponent"),
      bitRow(`Mantissa: ${mantissa} / 2^23`, 22, 0, "mantissa"),
      kv({
        Stored: `${show(toFloat(state.bits))} (${kind})`,
        Formula: exponent === 255 ? "An exponent of all ones means infinity or NaN" : `${sign ? "-" : "+"}${significand} × 2^${power}`,
        Hex: "0x" + state.bits.toString(16).padStart(8, "0"),
      }),
      text(span("Press any bit to flip it.", "muted")),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type === "send") {
      const typed = ev.text.trim(), x = Number(typed)
      state.typed = typed
      state.error = !typed || (Number.isNaN(x) && typed.toLowerCase() !== "nan") ? "That is not a number." : ""
      if (!state.error) state.bits = toBits(x)
    } else if (ev.key?.startsWith("bit")) {
      state.bits = (state.bits ^ (1 << Number(ev.key.slice(3)))) >>> 0
      state.typed = show(toFloat(state.bits))
      state.error = ""
    }
  },
})
