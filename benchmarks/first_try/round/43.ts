const PATHS = ["README.md", "package.json", ".github/workflows/ci.yml", "docs/guide.md", "src/index.ts", "src/app.test.ts", "src/ui/Button.tsx", "src/ui/button.css", "src/lib/util.js", "tests/api.test.ts", "dist/index.js", "node_modules/a/index.js"]
state.glob = "src/**/*.{ts,tsx}"

function expand(g: string): string[] {
  const m = /\{([^{}]*)\}/.exec(g)
  if (!m) {
    if (/[{}]/.test(g)) throw new Error("A brace is not matched")
    return [g]
  }
  const out: string[] = []
  for (const alt of m[1].split(",")) {
    out.push(...expand(g.slice(0, m.index) + alt + g.slice(m.index + m[0].length)))
    if (out.length > 500) throw new Error("Too many alternatives")
  }
  return out
}
function compile(g: string): RegExp {
  const parts = g.replace(/^\.\//, "").split("/")
  const src = parts.map((p, i) => {
    const last = i === parts.length - 1
    if (p === "**") return last ? ".*" : "(?:[^/]+/)*"
    return p.replace(/\[[^\]]+\]|\*+|\?|[.+^$()|\\[\]]/g, t =>
      t[0] === "*" ? "[^/]*" : t === "?" ? "[^/]" : t.length > 1 ? t.replace(/^\[[!^]/, "[^/") : "\\" + t) + (last ? "" : "/")
  }).join("")
  return new RegExp("^" + src + "$")
}

ui.mount({
  describe() {
    let hits: string[] = [], problem = ""
    try {
      const patterns = expand(state.glob.trim()).map(compile)
      hits = PATHS.filter(p => patterns.some(r => r.test(p)))
    } catch (e) { problem = (e as Error).message }
    const line = (p: string) => text(hits.includes(p) ? span("✓ " + p, "success") : span("· " + p, "muted"))
    return col([
      Input("glob", "Glob"),
      text(problem ? span(problem, "error") : `${hits.length} of ${PATHS.length} match (wildcards match dotfiles too)`),
      row([col(PATHS.slice(0, 6).map(line), {gap: "none"}), col(PATHS.slice(6).map(line), {gap: "none"})], {gap: "lg"}),
      button("send", {text: "Send glob", variant: "primary", disabled: !!problem || !state.glob.trim()}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") ui.post("Use this glob: `" + state.glob.trim() + "`")
  },
})
