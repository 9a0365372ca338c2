const PATHS = [
  "README.md", "package.json", ".eslintrc.json", "src/index.ts",
  "src/app.tsx", "src/util/date.ts", "src/util/date.test.ts", "src/ui/Button.tsx",
  "src/ui/button.css", "tests/e2e/login.spec.ts", "docs/guide/intro.md", "dist/index.js",
]
state.glob = "src/**/*.{ts,tsx}"

function compile(glob: string): RegExp | null {
  let out = ""
  let depth = 0
  for (let i = 0; i < glob.length; i++) {
    const c = glob[i]
    if (c === "*") {
      const whole = glob[i + 1] === "*" && (i === 0 || glob[i - 1] === "/")
      if (whole && glob[i + 2] === "/") { out += "(?:[^/]+/)*"; i += 2 }
      else if (whole && i + 2 === glob.length) { out += ".*"; i++ }
      else { out += "[^/]*"; while (glob[i + 1] === "*") i++ }
    } else if (c === "?") out += "[^/]"
    else if (c === "[") {
      const end = glob.indexOf("]", i + 2)
      if (end < 0) return null
      out += "(?!/)[" + glob.slice(i + 1, end).replace(/^!/, "^") + "]"
      i = end
    } else if (c === "{") { depth++; out += "(?:" }
    else if (c === "}" && depth) { depth--; out += ")" }
    else if (c === "," && depth) out += "|"
    else out += c.replace(/[.+^$(){}|\]\\]/g, "\\$&")
  }
  try { return new RegExp("^" + out + "$") } catch { return null }
}

ui.mount({
  describe() {
    const re = compile(String(state.glob ?? "").trim())
    const hits = PATHS.filter(p => re && re.test(p))
    return col([
      Input("glob", "Glob pattern"),
      re ? text(`${hits.length} of ${PATHS.length} match`) : text("Invalid pattern: check the brackets and braces", {tone: "error"}),
      col(PATHS.map(p => hits.includes(p) ? text(span("✓ " + p, "success")) : text(span("· " + p, "muted"))), {gap: "none"}),
      button("use", {text: "Use this pattern", variant: "primary", disabled: !hits.length}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "use") ui.post(`Use the glob ${state.glob}`)
  },
})
