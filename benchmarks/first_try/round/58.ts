state.url = "https://example.com:8443/docs/search?q=hello+world&page=2#results"
function decode(s) {
  const spaced = s.replace(/\+/g, " ")
  try { return decodeURIComponent(spaced) } catch (e) { return spaced }
}
function result() {
  const m = state.url.trim().match(/^([a-z][a-z0-9+.-]*):\/\/(?:([^\/?#]*)@)?(\[[^\]]+\]|[^:\/?#\s]*)(?::(\d*))?(\/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?$/i)
  if (!m || (!m[3] && m[1].toLowerCase() !== "file")) return notice("Type a full URL, such as https://example.com/path?a=1", {tone: "warning"})
  if (Number(m[4]) > 65535) return notice("The port must be 65535 or less.", {tone: "warning"})
  const parts = [["Scheme", m[1]], ["User info", m[2]], ["Host", m[3]], ["Port", m[4]], ["Path", m[5] || "/"], ["Fragment", m[7]]].filter(p => p[1])
  const params = (m[6] || "").split("&").filter(Boolean).map(p => {
    const i = p.indexOf("=")
    return i < 0 ? [decode(p), ""] : [decode(p.slice(0, i)), decode(p.slice(i + 1))]
  })
  return col([
    table(parts, {cols: ["Part", "Value"]}),
    params.length ? table(params, {cols: ["Query parameter", "Decoded value"]}) : text(span("No query parameters.", "muted")),
  ], {gap: "sm"})
}
ui.mount({
  describe: () => col([Input("url", "URL"), result()], {gap: "sm"}),
  onEvent() {},
})
