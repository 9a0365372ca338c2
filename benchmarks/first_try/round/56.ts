state.glob = "src/**/*.ts"
const PATHS = ["src/index.ts", "src/utils/date.ts", "src/utils/date.test.ts", "src/ui/App.tsx", "tests/api.test.js", "docs/guide.md", "README.md", "package.json"]
function compile(g) {
  let out = "", depth = 0
  for (let i = 0; i < g.length; i++) {
    const c = g[i]
    if (c === "*") {
      const start = i
      while (g[i + 1] === "*") i++
      const deep = i > start && (start === 0 || "/{,".includes(g[start - 1]))
      if (deep && g[i + 1] === "/") { out += "(?:[^/]+/)*"; i++ }
      else if (deep && (i === g.length - 1 || ",}".includes(g[i + 1]))) out += ".*"
      else out += "[^/]*"
    } else if (c === "?") out += "[^/]"
    else if (c === "[") {
      const end = g.indexOf("]", i + 2)
      if (end < 0) throw new Error("Missing ]")
      out += "(?!/)[" + g.slice(i + 1, end).replace(/^!/, "^") + "]"
      i = end
    } else if (c === "{") { depth++; out += "(?:" }
    else if (c === "}" && depth) { depth--; out += ")" }
    else if (c === "," && depth) out += "|"
    else out += (c === "\\" && i + 1 < g.length ? g[++i] : c).replace(/[.*+?^$(){}|[\]\\]/g, "\\$&")
  }
  if (depth) throw new Error("Missing }")
  return new RegExp("^" + out + "$")
}
ui.mount({
  describe() {
    let hits = [], problem = ""
    try { const re = compile(state.glob.trim()); hits = PATHS.filter(p => re.test(p)) } catch (e) { problem = e.message }
    return col([
      Input("glob", "Glob: * ** ? [abc] {a,b}"),
      text(problem ? span(problem, "error") : span(`${hits.length} of 8 match`, "strong")),
      col(PATHS.map(p => text(hits.includes(p) ? span("✓ " + p, "success") : span("· " + p, "muted"))), {gap: "none"}),
      button("send", {text: "Send pattern", variant: "primary", disabled: !!problem || !state.glob.trim()}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") ui.post("Use the glob `" + state.glob.trim() + "`")
  },
})
