state.unit = "Seconds"
state.unix = ""
state.iso = ""
state.ms = 0
state.problem = ""

const unixText = () => String(state.unit === "Seconds" ? state.ms / 1000 : state.ms)
const isoText = () => new Date(state.ms).toISOString()
function setNow() {
  state.ms = state.unit === "Seconds" ? Math.floor(Date.now() / 1000) * 1000 : Date.now()
  state.unix = unixText()
  state.iso = isoText()
  state.problem = ""
}
function fromUnix() {
  const s = state.unix.trim(), ms = Math.round(Number(s) * (state.unit === "Seconds" ? 1000 : 1))
  if (!/^-?\d+(\.\d+)?$/.test(s) || Math.abs(ms) > 8.64e15) { state.problem = "That is not a Unix time in range."; return }
  state.ms = ms
  state.iso = isoText()
  state.problem = ""
}
function fromIso() {
  const m = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/.exec(state.iso.trim().toUpperCase())
  const ms = m ? Date.parse(`${m[1]}-${m[2]}-${m[3]}T${m[4] || "00:00"}${(m[5] || "Z").replace(/(\d\d)(\d\d)$/, "$1:$2")}`) : NaN
  if (!m || isNaN(ms) || new Date(`${m[1]}-${m[2]}-${m[3]}T00:00Z`).getUTCDate() !== +m[3]) { state.problem = "Type a real date, such as 2025-03-01T14:30:00Z."; return }
  state.ms = ms
  state.unix = unixText()
  state.problem = ""
}
setNow()

ui.mount({
  describe: () => col([
    Segmented("unit", "Unit", ["Seconds", "Milliseconds"]),
    Input("unix", "Unix time"),
    Input("iso", "ISO date (UTC unless you give an offset)"),
    state.problem ? text(state.problem, {tone: "warning"}) : text(new Date(state.ms).toUTCString(), {tone: "muted"}),
    row([button("now", "Now"), !state.problem && [Button("Copy Unix time", copy(unixText())), Button("Copy ISO date", copy(isoText()))]], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key === "now") setNow()
    if (ev.key === "unix") { state.edited = "unix"; fromUnix() }
    if (ev.key === "iso") { state.edited = "iso"; fromIso() }
    if (ev.key === "unit") {
      if (state.edited === "unix") fromUnix()
      else state.unix = unixText()
    }
    if (ev.key === "now") state.edited = ""
  },
})
