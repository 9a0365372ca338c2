const DIRECTIONS = ["left", "up", "down", "right"], ARROWS = ["←", "↑", "↓", "→"]
const COLOURS = ["#cdc1b4", "#eee4da", "#ede0c8", "#f2b179", "#f59563", "#f67c5f", "#f65e3b", "#edcf72", "#edcc61", "#edc850", "#edc53f", "#edc22e"]

function addTile() {
  const free = state.board.flatMap((v: number, i: number) => v ? [] : [i])
  if (free.length) state.board[free[Math.floor(Math.random() * free.length)]] = Math.random() < 0.9 ? 2 : 4
}
function newGame() {
  state.board = Array(16).fill(0)
  state.score = 0
  addTile()
  addTile()
}
function slide(dir: string) {
  const board = Array(16).fill(0)
  let gained = 0
  for (let k = 0; k < 4; k++) {
    const at = [0, 1, 2, 3].map(j => dir === "left" || dir === "right" ? k * 4 + j : j * 4 + k)
    if (dir === "right" || dir === "down") at.reverse()
    const tiles = at.map(i => state.board[i]).filter(Boolean)
    for (let i = 0, out = 0; i < tiles.length; i++) {
      let v = tiles[i]
      if (v === tiles[i + 1]) { v *= 2; gained += v; i++ }
      board[at[out++]] = v
    }
  }
  return {board, gained, moved: board.some((v, i) => v !== state.board[i])}
}
state.best = 0
newGame()
ui.css(".board{display:grid;grid-template-columns:repeat(4,1fr);gap:6px;max-width:320px}.tile{text-align:center;font-weight:bold;padding:20px 0;border-radius:6px;color:#332d26}" + COLOURS.map((c, i) => `.t${i}{background:${c}}`).join(""))

ui.mount({
  describe: () => col([
    text(`Score ${state.score} · Best ${state.best}`),
    el("div", state.board.map((v: number, i: number) => el("div", v ? String(v) : "·", {class: `tile t${v ? Math.min(11, Math.round(Math.log2(v))) : 0}`, key: "tile" + i})), {class: "board"}),
    !DIRECTIONS.some(d => slide(d).moved) ? text("No moves left.", {tone: "error"})
      : Math.max(...state.board) >= 2048 ? text("You made 2048! Keep going.", {tone: "success"})
      : text("Focus the card and use the arrow keys.", {tone: "muted"}),
    row([DIRECTIONS.map((d, i) => button(d, ARROWS[i])), button("new", "New game")], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "new") return newGame()
    if ((ev.type === "key" || ev.type === "action") && DIRECTIONS.includes(ev.key)) {
      const r = slide(ev.key)
      if (!r.moved) return
      state.board = r.board
      state.score += r.gained
      state.best = Math.max(state.best, state.score)
      addTile()
    }
  },
})
