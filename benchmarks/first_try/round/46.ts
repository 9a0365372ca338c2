state.url = ""
state.dropped = []

function decoded(s: string) { try { return decodeURIComponent(s) } catch { return s } }
function parseUrl(s: string) {
  const m = /^([^?#]*)(?:\?([^#]*))?(#[\s\S]*)?$/.exec(s)!
  const b = /^(?:([a-z][a-z0-9+.-]*):\/\/)?(?:([^/]*)@)?(\[[^\]]*\]|[^/:]*)(?::(\d+))?([\s\S]*)$/i.exec(m[1])!
  return {base: m[1], params: (m[2] || "").split("&").filter(Boolean), hash: m[3] || "", scheme: b[1], user: b[2], host: b[3], port: b[4], path: b[5]}
}

ui.mount({
  describe() {
    const field = Input("url", "Paste a URL")
    if (!state.url.trim()) return col([field])
    const u = parseUrl(state.url.trim())
    const parts: Record<string, string> = {}
    for (const [k, v] of [["Scheme", u.scheme], ["User", u.user], ["Host", u.host], ["Port", u.port], ["Path", u.path], ["Fragment", u.hash.slice(1)]]) if (v) parts[k] = decoded(v)
    const kept = u.params.filter((_, i) => !state.dropped.includes(i))
    const result = u.base + (kept.length ? "?" + kept.join("&") : "") + u.hash
    const boxes = u.params.map((p, i) => {
      const [name, ...rest] = p.replace(/\+/g, " ").split("=")
      return checkbox("param:" + i, decoded(name) + (rest.length ? " = " + decoded(rest.join("=")) : ""), !state.dropped.includes(i))
    })
    return col([
      field,
      kv(parts),
      boxes.length ? col(boxes, {gap: "none"}) : text("No query parameters", {tone: "muted"}),
      text(span(result, "code")),
      Button("Copy URL", copy(result)),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "change" && ev.key === "url") state.dropped = []
    if (ev.type === "action" && ev.key.startsWith("param:")) {
      const i = +ev.key.slice(6)
      state.dropped = state.dropped.filter((x: number) => x !== i)
      if (!ev.checked) state.dropped.push(i)
    }
  },
})
