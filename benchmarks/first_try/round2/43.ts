const OFFSETS: [string, number][] = [["-08:00", -480], ["-05:00", -300], ["Z", 0], ["+01:00", 60], ["+05:30", 330], ["+09:00", 540]]
state.value = String(Math.floor(Date.now() / 1000))

function parse(raw: string): {ms: number; kind: string} | null {
  const s = raw.trim()
  let ms = NaN
  let kind = ""
  if (/^-?\d+(\.\d+)?$/.test(s)) {
    const millis = Math.abs(Number(s)) >= 1e11
    ms = Math.round(Number(s) * (millis ? 1 : 1000))
    kind = millis ? "Unix milliseconds" : "Unix seconds"
  } else {
    const m = s.match(/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?\s*(Z|[+-]\d\d:\d\d)?$/)
    if (!m) return null
    ms = Date.parse(`${m[1]}T${m[2] ?? "00:00:00"}${m[3] ?? "Z"}`)
    kind = m[3] ? "an ISO date" : "an ISO date in UTC"
  }
  return Number.isFinite(ms) && Math.abs(ms) < 8e15 ? {ms, kind} : null
}

const iso = (ms: number, label: string, minutes: number) =>
  new Date(ms + minutes * 60000).toISOString().replace(/(\.000)?Z$/, label)

ui.mount({
  describe() {
    const p = parse(String(state.value ?? ""))
    return col([
      Input("value", "Unix timestamp or ISO date"),
      p ? [
        kv({"Read as": p.kind, Seconds: String(Math.floor(p.ms / 1000)), Milliseconds: String(p.ms)}),
        table(OFFSETS.map(([label, minutes]) => [minutes ? "UTC" + label : "UTC", iso(p.ms, label, minutes)]), {cols: ["Offset", "ISO 8601"]}),
      ] : text("Try 1700000000 or 2025-03-14T09:30:00+01:00", {tone: "warning"}),
      button("now", "Now"),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "now") state.value = String(Math.floor(Date.now() / 1000))
  },
})
