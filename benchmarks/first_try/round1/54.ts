const W = 24, H = 12, SPEED = 160
const DIRS = {up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0]}
const WASD = {w: "up", s: "down", a: "left", d: "right"}

function placeFood() {
  const free = Array.from({length: W * H}, (_, i) => i).filter(i => !state.snake.includes(i))
  state.food = free.length ? free[Math.floor(Math.random() * free.length)] : -1
}
function fresh() {
  state.snake = [6 * W + 6, 6 * W + 5, 6 * W + 4]
  state.dir = "right"
  state.turns = []
  state.score = 0
  state.mode = "ready"
  placeFood()
}
function setMode(mode: string) {
  state.mode = mode
  ui.every(mode === "playing" ? SPEED : 0)
}
function toggle() {
  if (state.mode === "over") fresh()
  setMode(state.mode === "playing" ? "paused" : "playing")
}
function turn(dir: string) {
  if (state.mode === "over") return
  const last = DIRS[state.turns[state.turns.length - 1] ?? state.dir], next = DIRS[dir]
  if (last[0] * next[0] + last[1] * next[1] === 0 && state.turns.length < 2) state.turns.push(dir)
  if (state.mode !== "playing") setMode("playing")
}
function advance() {
  if (state.turns.length) state.dir = state.turns.shift()
  const [dx, dy] = DIRS[state.dir]
  const x = state.snake[0] % W + dx, y = Math.floor(state.snake[0] / W) + dy, head = y * W + x
  if (x < 0 || x >= W || y < 0 || y >= H || state.snake.slice(0, -1).includes(head)) return setMode("over")
  state.snake.unshift(head)
  if (head !== state.food) { state.snake.pop(); return }
  state.score++
  state.best = Math.max(state.best, state.score)
  placeFood()
  if (state.food < 0) setMode("over")
}
function board() {
  const paint = (i: number) => i === state.snake[0] ? "\x1b[93m██\x1b[0m" : state.snake.includes(i) ? "\x1b[32m██\x1b[0m" : i === state.food ? "\x1b[31m██\x1b[0m" : "  "
  const lines = Array.from({length: H}, (_, y) => "│" + Array.from({length: W}, (_, x) => paint(y * W + x)).join("") + "│")
  return ["┌" + "──".repeat(W) + "┐", ...lines, "└" + "──".repeat(W) + "┘"].join("\n")
}

state.best = 0
fresh()
ui.mount({
  describe: () => col([
    row([text(span(`Score ${state.score}`, "strong")), text(span(`Best ${state.best}`, "muted")), state.mode === "over" && badge("Game over", {tone: "error"})], {gap: "md"}),
    ansi(board()),
    row([button("toggle", {text: {ready: "Start", playing: "Pause", paused: "Resume", over: "Play again"}[state.mode], variant: "primary"}), text(span("Arrows or WASD steer, P pauses", "muted"))], {gap: "sm"}),
  ], {gap: "xs"}),
  onEvent(ev) {
    if (ev.type === "tick") {
      if (state.mode === "playing") advance()
    } else if (ev.type === "key") {
      const dir = WASD[ev.key] ?? ev.key
      if (DIRS[dir]) turn(dir)
      else if (ev.key === "p" || ev.key === "space") toggle()
    } else if (ev.key === "toggle") toggle()
  },
})
