state.typed = "0.1"

// digits × 10^power, as text
function decimalText(digits: bigint, power: number, most: number) {
  if (digits === BigInt(0)) return "0"
  const sign = digits < BigInt(0) ? "-" : "", all = digits.toString().replace("-", "")
  const e = all.length - 1 + power, exact = all.replace(/0+$/, ""), d = exact.slice(0, most), cut = exact.length > most ? "…" : ""
  if (e < -5 || e >= Math.min(most, 21)) return `${sign}${d[0]}${d.length > 1 ? "." + d.slice(1) : ""}${cut}e${e}`
  if (e < 0) return `${sign}0.${"0".repeat(-e - 1)}${d}${cut}`
  return sign + d.slice(0, e + 1).padEnd(e + 1, "0") + (d.length > e + 1 ? "." + d.slice(e + 1) : "") + cut
}
const raised = (base: number, e: number) => BigInt(base) ** BigInt(e)

ui.mount({
  describe() {
    const field = Input("typed", "Decimal number"), s = state.typed.trim()
    const m = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(s)
    if (!m || !(m[2] || m[3])) return col([field, text("Type a number such as 0.1 or -2.5e10.", {tone: "warning"})], {gap: "sm"})
    const view = new DataView(new ArrayBuffer(4))
    view.setFloat32(0, Number(s))
    const word = view.getUint32(0), bits = word.toString(2).padStart(32, "0")
    const negative = word >>> 31, exponent = (word >>> 23) & 255, fraction = word & 0x7fffff
    let stored = negative ? "-Infinity" : "Infinity", error = "Overflow: too large for float32"
    if (exponent < 255) {
      const p2 = (exponent || 1) - 150, sign = BigInt(negative ? -1 : 1)
      const held = sign * BigInt(exponent ? fraction + 0x800000 : fraction) * (p2 < 0 ? raised(5, -p2) : raised(2, p2)), heldPower = Math.min(p2, 0)
      const given = sign * BigInt(m[2] + (m[3] || "")), givenPower = +(m[4] || 0) - (m[3] || "").length
      const power = Math.min(heldPower, givenPower)
      const wanted = given * raised(10, givenPower - power), gap = held * raised(10, heldPower - power) - wanted
      stored = decimalText(held, heldPower, 50)
      error = gap === BigInt(0) ? "None: it is exact" : `${decimalText(gap, power, 8)} (relative ${decimalText(gap * raised(10, 80) / wanted, -80, 3)})`
    }
    return col([
      field,
      text([span(bits[0], "error"), " ", span(bits.slice(1, 9), "info"), " ", span(bits.slice(9), "success"), "  0x" + word.toString(16).padStart(8, "0")]),
      kv({
        "Sign": [span(bits[0], "error"), negative ? "  negative" : "  positive"],
        "Exponent": [span(bits.slice(1, 9), "info"), exponent === 255 ? "  infinity" : exponent ? `  ${exponent} - 127 = ${exponent - 127}` : fraction ? "  subnormal, -126" : "  zero"],
        "Mantissa": [span(bits.slice(9), "success"), exponent === 255 ? "" : `  ${(exponent ? 1 : 0) + fraction / 0x800000}`],
        "Stored value": stored,
        "Stored - typed": error,
      }),
    ], {gap: "sm"})
  },
  onEvent() {},
})
