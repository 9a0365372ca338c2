state.fg = "#767676"
state.bg = "#ffffff"
function parseHex(s) {
  const h = s.trim().replace(/^#/, "")
  if (/^[0-9a-f]{3}$/i.test(h)) return h.replace(/./g, "$&$&")
  return /^[0-9a-f]{6}$/i.test(h) ? h : null
}
function luminance(h) {
  return [0.2126, 0.7152, 0.0722].reduce((s, w, i) => {
    const c = parseInt(h.slice(i * 2, i * 2 + 2), 16) / 255
    return s + w * (c <= 0.04045 ? c / 12.92 : Math.pow((c + 0.055) / 1.055, 2.4))
  }, 0)
}
function result() {
  const f = parseHex(state.fg), b = parseHex(state.bg)
  if (!f || !b) return notice(`The ${f ? "background" : "text"} colour needs 3 or 6 hex digits, such as #1a2b3c.`, {tone: "warning"})
  const x = luminance(f), y = luminance(b)
  const ratio = (Math.max(x, y) + 0.05) / (Math.min(x, y) + 0.05)
  const check = (label, need) => [label, need + ":1", ratio >= need ? span("Pass", "success") : span("Fail", "error")]
  return col([
    text(span(`Contrast ${(Math.floor(ratio * 100 + 1e-9) / 100).toFixed(2)}:1`, "strong")),
    table([check("Normal text", 4.5), check("Large text", 3), check("UI and graphics", 3)], {cols: ["Use", "Needs", "WCAG AA"]}),
    figure(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 50"><rect width="600" height="50" fill="#${b}"/><text x="300" y="33" font-size="22" text-anchor="middle" fill="#${f}">Sample text</text></svg>`, `#${f} on #${b}`),
  ])
}
ui.mount({
  describe: () => col([Columns([Input("fg", "Text colour"), Input("bg", "Background")]), result()], {gap: "sm"}),
  onEvent() {},
})
