const SPEEDS = [10, 10, 3], LABELS = ["A, 10/s", "B, 10/s", "Slow, 3/s"], LIMIT = 30, TICK = 200, SUBSTEPS = 10
const fresh = () => ({queues: [[], [], []], work: [0, 0, 0], next: 0, served: 0, waited: 0, dropped: 0})
function startOver() { state.now = 0; state.due = 0; state.sims = [fresh(), fresh()] }
state.rps = 15
state.paused = false
startOver()
ui.every(TICK)

function advance(dt: number) {
  state.now += dt
  state.due += state.rps * dt
  const arrivals = Math.floor(state.due)
  state.due -= arrivals
  state.sims.forEach((s: any, least: number) => {
    for (let k = 0; k < arrivals; k++) {
      let to = s.next
      if (least) for (const j of [1, 2]) {
        const other = (s.next + j) % 3
        if (s.queues[other].length < s.queues[to].length) to = other
      }
      s.next = (to + 1) % 3
      if (s.queues[to].length < LIMIT) s.queues[to].push(state.now - dt)
      else s.dropped++
    }
    s.queues.forEach((q: number[], i: number) => {
      s.work[i] += SPEEDS[i] * dt
      while (q.length && s.work[i] >= 1 - 1e-9) { s.work[i]--; s.served++; s.waited += state.now - q.shift()! }
      if (!q.length) s.work[i] = 0
    })
  })
}
const panel = (s: any, head: string) => card([
  s.queues.map((q: number[], i: number) => meter(q.length / LIMIT, {label: LABELS[i], detail: `${q.length} open`})),
  text(`Mean response ${s.served ? Math.round(1000 * s.waited / s.served) : 0} ms`),
  text(`Served ${s.served} · dropped ${s.dropped}`, {tone: s.dropped ? "error" : "muted"}),
], {head})

ui.mount({
  describe: () => col([
    Slider("rps", "Requests per second", 1, 30, {step: 1}),
    Columns([panel(state.sims[0], "Round-robin"), panel(state.sims[1], "Least connections")]),
    row([button("pause", {text: state.paused ? "Resume" : "Pause", variant: "primary"}), button("reset", "Reset"), text(`${state.now.toFixed(0)} s · a server drops requests past ${LIMIT} open`, {tone: "muted"})], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "tick") {
      if (!state.paused) for (let i = 0; i < SUBSTEPS; i++) advance(TICK / 1000 / SUBSTEPS)
      return
    }
    if (ev.key === "pause") { state.paused = !state.paused; ui.every(state.paused ? 0 : TICK) }
    if (ev.key === "reset") startOver()
  },
})
