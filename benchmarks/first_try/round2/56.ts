state.value = "Aé€字🙂"
state.page = 0
const PAGE = 10

function utf8(c: number): number[] {
  if (c >= 0xd800 && c <= 0xdfff) return [0xef, 0xbf, 0xbd]
  if (c < 0x80) return [c]
  if (c < 0x800) return [0xc0 | c >> 6, 0x80 | c & 63]
  if (c < 0x10000) return [0xe0 | c >> 12, 0x80 | c >> 6 & 63, 0x80 | c & 63]
  return [0xf0 | c >> 18, 0x80 | c >> 12 & 63, 0x80 | c >> 6 & 63, 0x80 | c & 63]
}
const hex = (v: number, width: number) => v.toString(16).toUpperCase().padStart(width, "0")
const named: Record<number, string> = {9: "tab", 10: "newline", 32: "space", 0xa0: "no-break space", 0x200b: "zero-width space", 0x200d: "joiner", 0xfe0f: "emoji selector", 0xfeff: "BOM"}
const glyph = (c: number) => named[c] ?? (c < 32 || (c >= 127 && c < 160) ? "control" : (c >= 0x300 && c <= 0x36f ? "◌" : "") + String.fromCodePoint(c))

ui.mount({
  describe() {
    const s = String(state.value ?? "")
    const points = Array.from(s).map(ch => ch.codePointAt(0)!)
    const pages = Math.ceil(points.length / PAGE)
    const rows = points.slice(state.page * PAGE, (state.page + 1) * PAGE).map(c => [
      glyph(c), `U+${hex(c, 4)}`, span(utf8(c).map(b => hex(b, 2)).join(" "), "code"), span(utf8(c).map(b => b.toString(2).padStart(8, "0")).join(" "), "muted"),
    ])
    return col([
      Input("value", "Text"),
      text(`${points.length} code points, ${points.flatMap(utf8).length} UTF-8 bytes, ${s.length} UTF-16 units`, {tone: "muted"}),
      rows.length > 0 && table(rows, {cols: ["Character", "Code point", "UTF-8", "Bits"]}),
      pages > 1 && row([button("prev", {text: "Previous", disabled: state.page === 0}), text(`${state.page + 1} of ${pages}`), button("next", {text: "Next", disabled: state.page >= pages - 1})], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.type === "change") state.page = 0
    if (ev.key === "prev") state.page = Math.max(0, state.page - 1)
    if (ev.key === "next") state.page++
  },
})
