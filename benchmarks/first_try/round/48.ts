function newGame() { state.board = Array(42).fill(0); state.result = ""; state.last = -1 }
newGame()
const COLS = [0, 1, 2, 3, 4, 5, 6]
function landing(b: number[], c: number) {
  for (let r = 5; r >= 0; r--) if (!b[r * 7 + c]) return r * 7 + c
  return -1
}
function wins(b: number[], at: number, who: number) {
  return [[0, 1], [1, 0], [1, 1], [1, -1]].some(([dr, dc]) => {
    let run = 1
    for (const s of [1, -1])
      for (let r = Math.floor(at / 7) + dr * s, c = at % 7 + dc * s; r >= 0 && r < 6 && c >= 0 && c < 7 && b[r * 7 + c] === who; r += dr * s, c += dc * s) run++
    return run >= 4
  })
}
function play(c: number) {
  const b = state.board, at = landing(b, c)
  if (state.result || at < 0) return
  b[at] = 1
  if (wins(b, at, 1)) { state.result = "You win!"; return }
  const move = COLS.map(k => landing(b, k)).filter(i => i >= 0).map(i => ({
    i, score: (wins(b, i, 2) ? 1000 : 0) + (wins(b, i, 1) ? 100 : 0) - (i >= 7 && wins(b, i - 7, 1) ? 50 : 0) - Math.abs(i % 7 - 3) + Math.random() * 2.5,
  })).sort((x, y) => y.score - x.score)[0].i
  b[move] = 2
  state.last = move
  if (wins(b, move, 2)) state.result = "The opponent wins."
  else if (b.every(Boolean)) state.result = "A draw."
}
ui.css(`.board{display:grid;grid-template-columns:repeat(7,5ch)} .c{text-align:center} .p0{color:#888888} .p1{color:var(--bad);font-weight:bold} .p2{color:var(--warn);font-weight:bold}`)
ui.mount({
  describe: () => col([
    text(state.result || "You are ●. Click a column or press 1 to 7."),
    el("div", [
      ...COLS.map(c => el("div", String(c + 1), {class: "c", key: `h${c}`, actions: {click: "drop"}})),
      ...state.board.map((v: number, i: number) => el("div", i === state.last ? "[◆]" : ["·", "●", "◆"][v], {class: `c p${v}`, key: `c${i}`, actions: {click: "drop"}})),
    ], {class: "board"}),
    button("new", "New game"),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "key" && /^[1-7]$/.test(ev.key)) play(Number(ev.key) - 1)
    if (ev.type === "action" && ev.key === "new") newGame()
    else if (ev.type === "action" && ev.act === "drop") play(Number(ev.key.slice(1)) % 7)
  },
})
