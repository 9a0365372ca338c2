state.fg = "#767676"
state.bg = "#ffffff"

function parse(value: string): string | null {
  const m = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(String(value).trim())
  if (!m) return null
  return "#" + (m[1].length === 3 ? m[1].replace(/./g, "$&$&") : m[1])
}
function luminance(hex: string) {
  const [r, g, b] = [1, 3, 5].map(i => {
    const c = parseInt(hex.slice(i, i + 2), 16) / 255
    return c <= 0.04045 ? c / 12.92 : Math.pow((c + 0.055) / 1.055, 2.4)
  })
  return 0.2126 * r + 0.7152 * g + 0.0722 * b
}

function result() {
  const fg = parse(state.fg), bg = parse(state.bg)
  if (!fg || !bg) return notice(`The ${fg ? "background" : "text"} colour needs 3 or 6 hex digits, such as #1a73e8.`, {tone: "warning"})
  const a = luminance(fg), b = luminance(bg)
  const ratio = (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05)
  const verdict = (need: number) => span(`${ratio >= need ? "Pass" : "Fail"} (${need}:1)`, ratio >= need ? "success" : "error")
  return col([
    text(span(`Contrast ${(Math.floor(ratio * 100 + 1e-9) / 100).toFixed(2)}:1`, "strong")),
    figure(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 70"><rect width="600" height="70" fill="${bg}"/><text x="300" y="44" text-anchor="middle" font-size="24" fill="${fg}">The quick brown fox</text></svg>`, `${fg} on ${bg}`),
    table([
      ["Normal text", verdict(4.5), verdict(7)],
      ["Large text", verdict(3), verdict(4.5)],
      ["Controls and graphics", verdict(3), "n/a"],
    ], {cols: ["Use", "AA", "AAA"]}),
  ], {gap: "sm"})
}

ui.mount({
  describe: () => col([row([Input("fg", "Text colour"), Input("bg", "Background"), button("swap", "Swap")], {gap: "md"}), result()], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key === "swap") [state.fg, state.bg] = [state.bg, state.fg]
  },
})
