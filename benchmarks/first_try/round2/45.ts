const DIRS = ["left", "up", "down", "right"]
const ARROWS = ["←", "↑", "↓", "→"]
const COLOURS = ["#eee4da", "#ede0c8", "#f2b179", "#f59563", "#f67c5f", "#f65e3b", "#edcf72", "#edcc61", "#edc850", "#edc53f", "#edc22e"]

function spawn(board: number[]) {
  const free = board.map((v, i) => v ? -1 : i).filter(i => i >= 0)
  if (free.length) board[free[Math.floor(Math.random() * free.length)]] = Math.random() < 0.9 ? 2 : 4
  return board
}

function slide(board: number[], dir: string) {
  const next = Array(16).fill(0)
  let gained = 0
  for (let line = 0; line < 4; line++) {
    const cells = [0, 1, 2, 3].map(i => dir === "left" || dir === "right" ? line * 4 + i : i * 4 + line)
    if (dir === "right" || dir === "down") cells.reverse()
    const tiles = cells.map(i => board[i]).filter(Boolean)
    for (let i = 0, to = 0; i < tiles.length; i++) {
      let v = tiles[i]
      if (v === tiles[i + 1]) { v *= 2; gained += v; i++ }
      next[cells[to++]] = v
    }
  }
  return {next, gained, moved: next.some((v, i) => v !== board[i])}
}

function move(dir: string) {
  const r = slide(state.board, dir)
  if (!r.moved) return
  state.board = spawn(r.next)
  state.score += r.gained
  state.best = Math.max(state.best, state.score)
}

function restart() {
  state.board = spawn(spawn(Array(16).fill(0)))
  state.score = 0
}

state.best = 0
restart()

ui.css(`
.board { display: grid; grid-template-columns: repeat(4, 1fr); gap: 6px; max-width: 320px }
.tile { text-align: center; font-weight: bold; padding: 20px 0; border-radius: 6px; color: #3c3a32; background: #cdc1b4 }
${COLOURS.map((c, i) => `.t${2 ** (i + 1)} { background: ${c} }`).join("\n")}
`)

ui.mount({
  describe() {
    const over = DIRS.every(d => !slide(state.board, d).moved)
    const won = state.board.some((v: number) => v >= 2048)
    return col([
      row([text(span(`Score ${state.score}`, "strong")), text(span(`Best ${state.best}`, "muted")), won && badge("2048!", {tone: "success"}), over && badge("Game over", {tone: "error"})], {gap: "md"}),
      el("div", state.board.map((v: number, i: number) => el("div", v ? String(v) : "·", {class: `tile t${Math.min(v, 2048)}`, key: "c" + i})), {class: "board"}),
      row([DIRS.map((d, i) => button("go-" + d, ARROWS[i])), button("new", "New game")], {gap: "sm"}),
      text("Focus the card, then use the arrow keys.", {tone: "muted"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "key") {
      if (DIRS.includes(ev.key)) move(ev.key)
    } else if (ev.type === "action") {
      if (ev.key === "new") restart()
      else if (ev.key.startsWith("go-")) move(ev.key.slice(3))
    }
  },
})
