const TASKS = ["Design", "Backend", "Frontend", "Testing"]
const FIELDS = ["best", "likely", "worst"]
const DEFAULTS = [[2, 4, 8], [5, 9, 18], [4, 7, 14], [2, 4, 10]]
const RUNS = 5000
const BINS = 12
DEFAULTS.forEach((d, i) => FIELDS.forEach((f, j) => { state[f + i] = d[j] }))

const estimates = () => TASKS.map((_, i) => FIELDS.map(f => Number(state[f + i] ?? NaN)))

function simulate() {
  const es = estimates()
  const bad = es.findIndex(([a, m, b]) => !(a >= 0 && a <= m && m <= b))
  if (bad >= 0) {
    state.result = null
    state.error = `${TASKS[bad]} needs 0 ≤ best ≤ likely ≤ worst.`
    return
  }
  const totals: number[] = []
  for (let r = 0; r < RUNS; r++) {
    let total = 0
    for (const [a, m, b] of es) {
      const u = Math.random()
      total += a === b ? a : u < (m - a) / (b - a) ? a + Math.sqrt(u * (b - a) * (m - a)) : b - Math.sqrt((1 - u) * (b - a) * (b - m))
    }
    totals.push(total)
  }
  totals.sort((x, y) => x - y)
  const low = Math.floor(totals[0])
  const width = Math.max(1, Math.ceil((totals[RUNS - 1] - low) / BINS))
  const counts = Array(Math.floor((totals[RUNS - 1] - low) / width) + 1).fill(0)
  for (const t of totals) counts[Math.floor((t - low) / width)]++
  const at = (p: number) => totals[Math.floor(p * RUNS)].toFixed(1)
  state.error = ""
  state.result = {counts, labels: counts.map((_, i) => `${low + i * width}–${low + (i + 1) * width}`), p50: at(0.5), p80: at(0.8), p95: at(0.95)}
}
simulate()

ui.mount({
  describe() {
    const r = state.result
    return col([
      TASKS.map((t, i) => row(FIELDS.map(f => NumberInput(f + i, `${t} ${f}`)), {gap: "sm"})),
      r ? [
        Metrics([Metric("50% chance", r.p50 + " days"), Metric("80% chance", r.p80 + " days"), Metric("95% chance", r.p95 + " days")]),
        chart({kind: "bars", labels: r.labels, series: [{label: "Runs by total days", values: r.counts}]}),
        text(`${RUNS} runs. Tasks are sequential, independent and triangularly distributed.`, {tone: "muted"}),
      ] : text(state.error, {tone: "error"}),
      row([button("run", "Run again"), button("send", {text: "Send estimate", variant: "primary", disabled: !r})], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type === "change" || ev.key === "run") simulate()
    if (ev.type === "action" && ev.key === "send" && state.result) {
      const r = state.result
      const inputs = estimates().map((e, i) => `${TASKS[i]} ${e.join("/")}`).join(", ")
      ui.post(`Estimate: P50 ${r.p50}, P80 ${r.p80}, P95 ${r.p95} days. Best/likely/worst days: ${inputs}.`)
    }
  },
})
