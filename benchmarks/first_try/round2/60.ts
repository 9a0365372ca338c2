const N = 8, MINES = 10
const all = Array.from({length: N * N}, (_, i) => i)

function fresh() {
  Object.assign(state, {mines: [], open: all.map(() => false), flags: all.map(() => false), status: "playing", flagging: false, hit: -1})
}
fresh()

ui.css(`
.board { display: grid; grid-template-columns: repeat(${N}, 4ch); gap: 2px; }
.cell { text-align: center; font-weight: bold; }
.covered { background: #4b5563; color: #d1d5db; cursor: pointer; }
.flag { background: #4b5563; color: var(--warn); cursor: pointer; }
.mine { color: var(--bad); }
.hit { background: var(--bad); color: #ffffff; }
.n0 { color: #777777; }
.n1 { color: var(--accent); }
.n2 { color: var(--ok); }
.n3 { color: var(--bad); }
`)

const around = (i: number) => all.filter(j => j !== i && Math.abs(j % N - i % N) <= 1 && Math.abs(Math.floor(j / N) - Math.floor(i / N)) <= 1)
const near = (i: number) => around(i).filter(j => state.mines.includes(j)).length

function dig(i: number) {
  if (!state.mines.length) {
    const safe = [i, ...around(i)]
    const pool = all.filter(j => !safe.includes(j))
    while (state.mines.length < MINES) state.mines.push(pool.splice(Math.floor(Math.random() * pool.length), 1)[0])
  }
  if (state.mines.includes(i)) { state.status = "lost"; state.hit = i; return }
  const todo = [i]
  while (todo.length) {
    const j = todo.pop()!
    if (state.open[j]) continue
    state.open[j] = true
    state.flags[j] = false
    if (!near(j)) todo.push(...around(j))
  }
  if (state.open.filter(Boolean).length === N * N - MINES) state.status = "won"
}

function cell(i: number) {
  const key = `c${i}`
  if (state.status !== "playing" && state.mines.includes(i)) {
    return state.status === "won" ? el("div", "F", {key, class: "cell flag"}) : el("div", "*", {key, class: i === state.hit ? "cell hit" : "cell mine"})
  }
  if (state.open[i]) {
    const k = near(i)
    return el("div", k ? String(k) : "·", {key, class: `cell n${Math.min(k, 3)}`})
  }
  return el("div", state.flags[i] ? "F" : "■", {key, class: state.flags[i] ? "cell flag" : "cell covered", actions: {click: "press"}})
}

ui.mount({
  describe: () => col([
    state.status === "won" ? text("You cleared the board!", {tone: "success"})
      : state.status === "lost" ? text("Boom. You hit a mine.", {tone: "error"})
      : text(`Mines left: ${MINES - state.flags.filter(Boolean).length}${state.mines.length ? "" : ". The first click is safe."}`),
    el("div", all.map(cell), {class: "board"}),
    row([checkbox("flagging", "Flag mode (f)", state.flagging), button("new", "New game")], {gap: "md"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "key") { if (ev.key === "f") state.flagging = !state.flagging; return }
    if (ev.key === "new") fresh()
    else if (ev.key === "flagging") state.flagging = ev.checked
    else if (ev.act === "press" && state.status === "playing") {
      const i = Number(ev.key.slice(1))
      if (state.flagging) state.flags[i] = !state.flags[i]
      else if (!state.flags[i]) dig(i)
    }
  },
})
