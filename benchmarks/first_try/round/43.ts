state.num = "255"
ui.mount({
  describe() {
    const raw = String(state.num ?? "").replace(/[\s,_]/g, "")
    const m = /^([+-]?)(0x[0-9a-f]+|0b[01]+|0o[0-7]+|\d+)$/i.exec(raw)
    const field = Input("num", "Whole number (decimal, 0x, 0o or 0b)")
    if (!m) return col([field, text("Type a whole number, such as 42 or 0xff.", {tone: raw ? "error" : "muted"})], {gap: "sm"})
    const v = BigInt(m[2])
    const sign = m[1] === "-" && v.toString() !== "0" ? "-" : ""
    return col([field, kv({
      Decimal: sign + v.toString(),
      Binary: sign + "0b" + v.toString(2),
      Octal: sign + "0o" + v.toString(8),
      Hex: sign + "0x" + v.toString(16).toUpperCase(),
    })], {gap: "sm"})
  },
  onEvent() {},
})
