state.a = "1.4.2"
state.b = "1.5.0"
function parseVersion(s: string) {
  const m = /^v?(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(?:-([\da-z-]+(?:\.[\da-z-]+)*))?(?:\+[\da-z-]+(?:\.[\da-z-]+)*)?$/i.exec(s.trim())
  if (!m) return null
  const pre = m[4] ? m[4].split(".") : []
  return pre.some(p => /^0\d+$/.test(p)) ? null : {core: m.slice(1, 4).map(Number), pre}
}
function comparePre(x: string[], y: string[]) {
  if (!x.length || !y.length) return y.length - x.length
  for (let i = 0; i < Math.min(x.length, y.length); i++) {
    if (x[i] === y[i]) continue
    const nx = /^\d+$/.test(x[i]), ny = /^\d+$/.test(y[i])
    return nx && ny ? Number(x[i]) - Number(y[i]) : nx ? -1 : ny ? 1 : x[i] < y[i] ? -1 : 1
  }
  return x.length - y.length
}
function verdict() {
  const x = parseVersion(state.a), y = parseVersion(state.b)
  if (!x || !y) return text(`The ${x ? "second" : "first"} is not a semantic version, such as 1.2.3 or 2.0.0-rc.1.`, {tone: "warning"})
  const at = x.core.findIndex((v, i) => v !== y.core[i])
  const order = at >= 0 ? x.core[at] - y.core[at] : comparePre(x.pre, y.pre)
  if (!order) return text("Neither is newer: they have the same precedence.")
  return kv({Newer: span((order > 0 ? state.a : state.b).trim(), "strong"), Step: ["major", "minor", "patch"][at] ?? "pre-release only", Direction: order < 0 ? "upgrade" : "downgrade"})
}
ui.mount({
  describe: () => col([Columns([Input("a", "First version"), Input("b", "Second version")]), verdict()], {gap: "sm"}),
  onEvent() {},
})
