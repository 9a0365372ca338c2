state.subject = ""
const TYPES = ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"]
ui.mount({
  describe() {
    const s: string = state.subject
    const colon = s.indexOf(":"), head = colon < 0 ? s : s.slice(0, colon), rest = colon < 0 ? "" : s.slice(colon + 1)
    const kind = /^[a-z]*/i.exec(head)![0], about = rest.trim()
    const rules: [boolean, string][] = [
      [!!kind, "Starts with a type"],
      [/^(\([^()\s][^()]*\))?!?$/.test(head.slice(kind.length)), "Only an optional (scope) and ! follow the type"],
      [rest.startsWith(" "), "Then a colon and a space"],
      [!!about, "Then a description"],
    ]
    const style: [boolean, string][] = [
      [TYPES.includes(kind), `A usual type: ${TYPES.join(" ")}`],
      [!/^[A-Z]/.test(about), "The description starts in lower case"],
      [!about.endsWith("."), "No full stop at the end"],
      [s.length <= 72, `At most 72 characters (${s.length})`],
    ]
    const show = (xs: [boolean, string][], bad: string) => xs.map(([ok, label]) => text(`${!s ? "·" : ok ? "✓" : "✗"} ${label}`, {tone: !s ? "muted" : ok ? "success" : bad}))
    const valid = rules.every(r => r[0])
    return col([
      Input("subject", "Commit subject", {placeholder: "feat(api): add retries"}),
      rule("Required"), show(rules, "error"),
      rule("Customary"), show(style, "warning"),
      !!s && badge(valid ? (head.endsWith("!") ? "Valid, breaking change" : "Valid") : "Not valid yet", {tone: valid ? "success" : "error"}),
    ], {gap: "none"})
  },
  onEvent() {},
})
