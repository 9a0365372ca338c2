const CLIENTS = 50, SLOT = 100, CAPACITY = 10
state.base = 400

// All fail at time 0. The server then takes CAPACITY requests a slot and refuses the rest.
function simulate(jitter: boolean) {
  let seed = 12345
  const random = () => (seed = seed * 16807 % 2147483647) / 2147483647
  const wait = (attempt: number) => state.base * 2 ** attempt * (jitter ? random() : 1)
  const pending = Array.from({length: CLIENTS}, () => ({at: wait(0), attempt: 0}))
  const load: number[] = []
  let total = 0, end = 0
  while (pending.length) {
    pending.sort((a, b) => a.at - b.at)
    const c = pending.shift()!, slot = Math.floor(c.at / SLOT)
    while (load.length <= slot) load.push(0)
    total++
    end = c.at
    if (++load[slot] > CAPACITY) pending.push({at: c.at + wait(c.attempt + 1), attempt: c.attempt + 1})
  }
  return {load, total, end, peak: Math.max(...load)}
}

ui.mount({
  describe() {
    const runs = [{label: "No jitter", ...simulate(false)}, {label: "Full jitter", ...simulate(true)}]
    const slots = Math.max(...runs.map(r => r.load.length)) + 1
    const width = Math.ceil(slots / 64), points = Math.ceil(slots / width)
    return col([
      Slider("base", "Base delay (ms)", 100, 1000, {step: 50}),
      text(`Peak retries per ${SLOT} ms. All ${CLIENTS} fail at once; the server takes ${CAPACITY} per ${SLOT} ms.`, {tone: "muted"}),
      chart({
        kind: "line",
        labels: Array.from({length: points}, (_, i) => (i * width * SLOT / 1000).toFixed(1) + "s"),
        series: runs.map(r => ({label: r.label, values: Array.from({length: points}, (_, i) => Math.max(0, ...r.load.slice(i * width, (i + 1) * width)))})),
      }),
      runs.map(r => text(`${r.label}: peak ${r.peak}, ${r.total} retries, all served after ${(r.end / 1000).toFixed(1)} s`)),
    ], {gap: "none"})
  },
  onEvent() {},
})
