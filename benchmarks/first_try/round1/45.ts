const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]
state.board = Array(9).fill("")
state.score = {X: 0, O: 0, draw: 0}

function outcome(b: string[]): string {
  for (const [p, q, r] of LINES) if (b[p] && b[p] === b[q] && b[p] === b[r]) return b[p]
  return b.includes("") ? "" : "draw"
}

function minimax(b: string[], turn: string, depth: number, alpha: number, beta: number): number {
  const end = outcome(b)
  if (end) return end === "O" ? 10 - depth : end === "X" ? depth - 10 : 0
  for (let i = 0; i < 9 && alpha < beta; i++) {
    if (b[i]) continue
    b[i] = turn
    const v = minimax(b, turn === "O" ? "X" : "O", depth + 1, alpha, beta)
    b[i] = ""
    if (turn === "O") alpha = Math.max(alpha, v)
    else beta = Math.min(beta, v)
  }
  return turn === "O" ? alpha : beta
}

function bestMove(b: string[]) {
  let best = -99, move = -1
  for (const i of [4, 0, 2, 6, 8, 1, 3, 5, 7]) {
    if (b[i]) continue
    b[i] = "O"
    const v = minimax(b, "X", 1, best, 99)
    b[i] = ""
    if (v > best) { best = v; move = i }
  }
  return move
}

function play(i: number) {
  const b = [...state.board]
  if (b[i] || outcome(b)) return
  b[i] = "X"
  if (!outcome(b)) b[bestMove(b)] = "O"
  state.board = b
  const end = outcome(b)
  if (end) state.score[end]++
}

ui.mount({
  describe() {
    const end = outcome(state.board)
    const status = end === "X" ? "You win!" : end === "O" ? "Minimax wins." : end ? "A draw." : "Your move. You are X: click a square or press 1-9."
    return col([
      text(span(status, "strong")),
      [0, 3, 6].map(r => row([r, r + 1, r + 2].map(i =>
        button(`cell${i}`, {text: state.board[i] || "·", disabled: !!state.board[i] || !!end})), {gap: "sm"})),
      text(span(`You ${state.score.X} · Minimax ${state.score.O} · Draws ${state.score.draw}`, "muted")),
      row([button("new", {text: "New game", variant: "primary"}), button("second", "New game, O starts")], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "key") {
      if (/^[1-9]$/.test(ev.key)) play(Number(ev.key) - 1)
    } else if (ev.key?.startsWith("cell")) play(Number(ev.key.slice(4)))
    else if (ev.key === "new" || ev.key === "second") {
      state.board = Array(9).fill("")
      if (ev.key === "second") state.board[[0, 2, 4, 6, 8][Math.floor(Math.random() * 5)]] = "O"
    }
  },
})
