const DIRS = ["left", "up", "down", "right"]
const SHADES = ["#cdc1b4", "#eee4da", "#ede0c8", "#f2b179", "#f59563", "#f67c5f", "#f65e3b", "#edcf72", "#edcc61", "#edc850", "#edc53f", "#edc22e"]
ui.css(".board{display:grid;grid-template-columns:repeat(4,1fr);gap:4px;max-width:360px} " + SHADES.map((c, i) => `.t${i}{background:${c};color:#222222;text-align:center;font-weight:bold;padding:16px 0}`).join(" "))
function addTile() {
  const free = state.board.map((v, i) => v ? -1 : i).filter(i => i >= 0)
  if (free.length) state.board[free[Math.floor(Math.random() * free.length)]] = Math.random() < 0.9 ? 2 : 4
}
function newGame() { state.board = Array(16).fill(0); state.score = 0; addTile(); addTile() }
function slideBoard(dir) {
  const next = Array(16).fill(0)
  let gain = 0
  for (let a = 0; a < 4; a++) {
    const idx = [0, 1, 2, 3].map(b => dir === "left" ? a * 4 + b : dir === "right" ? a * 4 + 3 - b : dir === "up" ? b * 4 + a : (3 - b) * 4 + a)
    const vals = idx.map(i => state.board[i]).filter(Boolean)
    for (let i = 0, o = 0; i < vals.length; i++) {
      let v = vals[i]
      if (v === vals[i + 1]) { v *= 2; gain += v; i++ }
      next[idx[o++]] = v
    }
  }
  return {next, gain, moved: next.some((v, i) => v !== state.board[i])}
}
newGame()
ui.mount({
  describe() {
    const over = !DIRS.some(d => slideBoard(d).moved), won = state.board.some(v => v >= 2048)
    return col([
      text(span(`Score ${state.score}`, "strong")),
      el("div", state.board.map(v => el("div", v ? String(v) : "·", {class: "t" + (v ? Math.min(11, Math.round(Math.log2(v))) : 0)})), {class: "board"}),
      text(over ? "No moves left. Game over." : won ? "You reached 2048! Keep going." : "Use the arrow keys, WASD or the buttons.", {tone: over ? "error" : won ? "success" : "muted"}),
      row([...DIRS.map((d, i) => button(d, {text: ["←", "↑", "↓", "→"][i], disabled: over})), button("new", "New game")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "new") { newGame(); return }
    const dir = ev.type === "key" ? ({w: "up", a: "left", s: "down", d: "right"}[ev.key] ?? ev.key) : ev.key
    if (!DIRS.includes(dir)) return
    const r = slideBoard(dir)
    if (r.moved) { state.board = r.next; state.score += r.gain; addTile() }
  },
})
