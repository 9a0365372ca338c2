state.pattern = "%Y-%m-%d %H:%M:%S"
const PARTS: Record<string, string> = {
  Y: "2027", y: "27", C: "20", G: "2027", g: "27", m: "03", d: "05", e: " 5", j: "064",
  B: "March", b: "Mar", h: "Mar", A: "Friday", a: "Fri", u: "5", w: "5", U: "09", W: "09", V: "09",
  H: "14", k: "14", I: "02", l: " 2", M: "07", S: "09", f: "123456", p: "PM", P: "pm", z: "+0000", Z: "UTC",
  F: "2027-03-05", T: "14:07:09", R: "14:07", r: "02:07:09 PM", D: "03/05/27", x: "03/05/27", X: "14:07:09",
  c: "Fri Mar  5 14:07:09 2027", s: String(Date.UTC(2027, 2, 5, 14, 7, 9) / 1000), n: "\n", t: "\t", "%": "%",
}
function applyPattern() {
  const unknown: string[] = []
  const out = state.pattern.replace(/%([-_^]?)(.?)/g, (all: string, flag: string, c: string) => {
    const v = PARTS[c]
    if (v === undefined) { unknown.push(all); return all }
    if (flag === "^") return v.toUpperCase()
    if (flag && /^[ \d]+$/.test(v)) return flag === "-" ? String(Number(v)) : String(Number(v)).padStart(v.length)
    return v
  })
  return {out, unknown}
}
ui.mount({
  describe() {
    const {out, unknown} = applyPattern()
    return col([
      text("Sample: Friday 5 March 2027, 14:07:09 UTC", {tone: "muted"}),
      Input("pattern", "strftime format"),
      code(out, "text"),
      unknown.length > 0 && text(`Unknown: ${unknown.join(" ")}`, {tone: "warning"}),
      text("%Y year  %m %b %B month  %d day  %a %A weekday  %H %I hour  %M minute  %S second  %p AM/PM  %z zone  %-d unpadded", {tone: "muted"}),
      button("send", {text: "Use this format", variant: "primary", disabled: !state.pattern}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") ui.post(`Use the strftime format \`${state.pattern}\`, which gives: ${applyPattern().out}`)
  },
})
