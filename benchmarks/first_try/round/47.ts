const TOTAL = 32, BEST = 5
function newGame() {
  state.culprit = 1 + Math.floor(Math.random() * TOTAL)
  state.lo = 1
  state.hi = TOTAL
  state.tried = []
}
newGame()
ui.css(`.board{display:grid;grid-template-columns:repeat(8,1fr);gap:4px}
.cell{text-align:center;padding:6px 0}
.good{color:var(--ok)} .bad{color:var(--bad)}
.suspect{color:var(--accent);font-weight:bold}
.found{background:var(--bad);color:#fff;font-weight:bold}`)

ui.mount({
  describe() {
    const done = state.lo === state.hi, steps = state.tried.length
    const cells = Array.from({length: TOTAL}, (_, i) => {
      const c = i + 1, key = "commit:" + c
      if (c < state.lo) return el("div", `✓ ${c}`, {class: "cell good", key})
      if (c >= state.hi) return el("div", `✗ ${c}`, {class: done && c === state.hi ? "cell found" : "cell bad", key})
      return el("div", `? ${c}`, {class: "cell suspect", key, actions: {click: "test"}})
    })
    return col([
      text("Commit 32 is bad, and all was well before commit 1. Press a commit to test it."),
      el("div", cells, {class: "board"}),
      done
        ? text(`Commit ${state.hi} is the first bad one. Steps: ${steps}, against ${BEST} for perfect halving. ${steps < BEST ? "Lucky!" : steps === BEST ? "Perfect." : "Try the middle each time."}`, {tone: steps <= BEST ? "success" : "warning"})
        : text(`Steps: ${steps} · best that always works: ${BEST} · suspects: ${state.hi - state.lo + 1}`),
      steps > 0 && text(state.tried.join(" → "), {tone: "muted"}),
      button("new", "New game"),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "new") return newGame()
    const c = +ev.key.split(":")[1]
    if (!(c >= state.lo && c < state.hi)) return
    const bad = c >= state.culprit
    if (bad) state.hi = c
    else state.lo = c + 1
    state.tried.push(`${c} ${bad ? "bad" : "good"}`)
  },
})
