const COMMITS = [
  ["a1f3c9e", "Add retry helper"],
  ["b72d04a", "Use retries in the HTTP client"],
  ["c9e81b5", "Fix typo in retry helper"],
  ["d04f6a2", "WIP debug logging"],
  ["e5b3d78", "Test backoff and jitter"],
  ["f68a21c", "Document retry options"],
]
const VERBS = ["pick", "squash", "drop"]
const fresh = () => COMMITS.map(([sha, subject]) => ({sha, subject, verb: "pick"}))
state.plan = fresh()

function problem() {
  const kept = state.plan.filter((c: any) => c.verb !== "drop")
  if (!kept.length) return "Every commit is dropped. Keep at least one."
  return kept[0].verb === "squash" ? "The first kept commit has nothing above it to squash into." : ""
}

ui.mount({
  describe() {
    const error = problem()
    const picks = state.plan.filter((c: any) => c.verb === "pick").length
    return col([
      text(span("Oldest first. Squash folds a commit into the one above.", "muted")),
      state.plan.map((c: any, i: number) => row([
        button(`up:${c.sha}`, {text: "↑", disabled: i === 0}),
        button(`down:${c.sha}`, {text: "↓", disabled: i === state.plan.length - 1}),
        tabs(`verb:${c.sha}`, VERBS.map(v => ({id: v, label: v})), c.verb),
        text([span(c.sha, "code"), " ", c.verb === "drop" ? span(c.subject, "muted") : c.subject], {grow: true}),
      ], {gap: "sm", key: c.sha})),
      error ? notice(error, {tone: "warning"}) : text(`6 commits become ${picks}.`),
      row([button("send", {text: "Send rebase plan", variant: "primary", disabled: !!error}), button("reset", "Reset")], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.key === "reset") { state.plan = fresh(); return }
    if (ev.key === "send") {
      if (!problem()) ui.post("Rebase with this plan:\n" + state.plan.map((c: any) => `${c.verb} ${c.sha} ${c.subject}`).join("\n"))
      return
    }
    const [op, sha] = String(ev.key).split(":")
    const plan = [...state.plan]
    const i = plan.findIndex(c => c.sha === sha)
    if (i < 0) return
    if (op === "verb" && ev.type === "select") plan[i] = {...plan[i], verb: ev.item}
    const j = op === "up" ? i - 1 : op === "down" ? i + 1 : i
    if (plan[j]) [plan[i], plan[j]] = [plan[j], plan[i]]
    state.plan = plan
  },
})
