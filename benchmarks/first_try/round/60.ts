state.answers = []
const ref = i => i === 16 ? "HEAD" : `HEAD~${16 - i}`
function bounds() {
  let lo = 1, hi = 16
  for (const a of state.answers) { if (a.verdict === "good") lo = a.at + 1; else hi = a.at }
  return {lo, hi, mid: Math.floor((lo + hi) / 2)}
}
const trail = () => state.answers.map(a => `#${a.at} ${a.verdict}`).join(", ")
ui.mount({
  describe() {
    const {lo, hi, mid} = bounds(), done = lo === hi
    return col([
      text(span("Commits run from 1 (oldest) to 16 (HEAD, bad). The one before 1 is good.", "muted")),
      text(Array.from({length: 16}, (_, j) => {
        const i = j + 1
        return span(i === mid ? `[${i}] ` : `${i} `, i < lo ? "success" : i >= hi ? "error" : i === mid ? "mark" : "muted")
      })),
      done
        ? notice(`Commit ${lo} (${ref(lo)} from where you began) is the first bad one.`, {head: "Culprit found", tone: "success"})
        : text(span(`Step ${state.answers.length + 1} of 4: test commit ${mid} (${hi - lo + 1} suspects left)`, "strong")),
      code(done ? 'git checkout "${branch:-$tip}"' : (state.answers.length ? "" : "tip=$(git rev-parse HEAD); branch=$(git branch --show-current)\n") + `git checkout "$tip"~${16 - mid}`, "bash"),
      state.answers.length > 0 && text(span(trail(), "muted")),
      row([
        !done && button("good", "Good"),
        !done && button("bad", "Bad"),
        done && button("send", {text: "Send culprit", variant: "primary"}),
        button("undo", {text: "Undo", disabled: !state.answers.length}),
      ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    const {lo, hi, mid} = bounds()
    if ((ev.key === "good" || ev.key === "bad") && lo < hi) state.answers.push({at: mid, verdict: ev.key})
    if (ev.key === "undo") state.answers.pop()
    if (ev.key === "send" && lo === hi) ui.post(`The culprit is commit ${lo} of 16 (${ref(lo)} from the original tip). Tested: ${trail()}.`)
  },
})
