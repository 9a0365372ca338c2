state.bits = [true, true, false, true, false, false, true, false, false]
state.path = "file"
const WHO = ["Owner", "Group", "Others"], PERMS = ["Read", "Write", "Execute"]
function command() {
  const mode = [0, 1, 2].map(w => [4, 2, 1].reduce((s, v, p) => s + (state.bits[w * 3 + p] ? v : 0), 0)).join("")
  let p = state.path.trim()
  if (p.startsWith("-")) p = "./" + p
  const quoted = /^(~\/)?[\w.\/-]*$/.test(p) ? p : "'" + p.split("'").join("'\\''") + "'"
  return `chmod ${mode} ${quoted}`
}
ui.mount({
  describe: () => col([
    row(WHO.map((who, w) => col([
      text(span(who, "strong")),
      PERMS.map((perm, p) => checkbox("b" + (w * 3 + p), perm, state.bits[w * 3 + p])),
    ])), {gap: "lg"}),
    Input("path", "Path"),
    text([span(command(), "code"), "  ", span(state.bits.map((b, i) => b ? "rwx"[i % 3] : "-").join(""), "muted")]),
    button("send", {text: "Send command", variant: "primary", disabled: !state.path.trim()}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "send") ui.post(command())
    else if (/^b\d$/.test(ev.key)) state.bits[Number(ev.key[1])] = ev.checked
  },
})
