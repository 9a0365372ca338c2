state.expr = "a && (b || !c)"
function evaluate(src: string, vars: Record<string, boolean>) {
  const tokens = src.match(/&&|\|\||\S/g) ?? []
  let at = 0
  function atom(): boolean {
    const t = tokens[at++]
    if (t === "!") return !atom()
    if (t === "(") {
      const v = either()
      if (tokens[at++] !== ")") throw new Error("Expected )")
      return v
    }
    if (t === "a" || t === "b" || t === "c") return vars[t]
    throw new Error(t ? `Unexpected ${t}` : "Expected a, b or c")
  }
  function both(): boolean {
    let v = atom()
    while (tokens[at] === "&&") { at++; v = atom() && v }
    return v
  }
  function either(): boolean {
    let v = both()
    while (tokens[at] === "||") { at++; v = both() || v }
    return v
  }
  const v = either()
  if (at < tokens.length) throw new Error(`Unexpected ${tokens[at]}`)
  return v
}
function truthTable() {
  try {
    return table(Array.from({length: 8}, (_, i) => {
      const a = !!(i & 4), b = !!(i & 2), c = !!(i & 1), v = evaluate(state.expr, {a, b, c})
      return [...[a, b, c].map(x => x ? "T" : "F"), span(String(v), v ? "success" : "muted")]
    }), {cols: ["a", "b", "c", "Result"]})
  } catch (e) {
    return text((e as Error).message, {tone: "warning"})
  }
}
ui.mount({
  describe: () => col([Input("expr", "Expression: a, b, c, &&, ||, ! and brackets"), truthTable()], {gap: "sm"}),
  onEvent() {},
})
