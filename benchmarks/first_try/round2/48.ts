state.url = "https://example.com:8443/search/caf%C3%A9?q=hello+world&tag=a%26b&next=%2Fhome%3Ftab%3D2#results"
const defaults: Record<string, string> = {http: "80", https: "443", ws: "80", wss: "443", ftp: "21"}

function decode(s: string, form = false) {
  try { return decodeURIComponent(form ? s.replace(/\+/g, " ") : s) } catch { return `${s} (bad percent-encoding)` }
}

function view() {
  let raw = String(state.url ?? "").trim()
  if (!raw) return text("Paste a URL above.", {tone: "muted"})
  if (/^[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)|^localhost(:\d+)?([/?#]|$)/.test(raw)) raw = "//" + raw
  const m = raw.match(/^(?:([a-z][a-z0-9+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/i)
  if (!m) return notice("That does not look like a URL.", {tone: "error"})
  const [, scheme = "", authority = "", path = "", query = "", fragment = ""] = m
  const at = authority.lastIndexOf("@")
  const [, host = "", port = ""] = authority.slice(at + 1).match(/^(.*?)(?::(\d*))?$/) ?? []
  const usual = defaults[scheme.toLowerCase()]
  const parts = {Scheme: scheme, User: at >= 0 ? decode(authority.slice(0, at)) : "", Host: host, Port: port || (usual ? `${usual} (default)` : ""), Path: decode(path), Fragment: decode(fragment)}
  const params = query.split("&").filter(Boolean).map(p => {
    const i = p.indexOf("=")
    const value = i < 0 ? "" : p.slice(i + 1)
    return [decode(i < 0 ? p : p.slice(0, i), true), decode(value, true), span(value, "muted")]
  })
  return col([
    kv(Object.fromEntries(Object.entries(parts).filter(([, v]) => v))),
    rule("Query parameters"),
    params.length ? table(params, {cols: ["Name", "Decoded", "Raw"]}) : text("None", {tone: "muted"}),
  ], {gap: "xs"})
}

ui.mount({
  describe: () => col([Input("url", "URL"), view()], {gap: "sm"}),
  onEvent() {},
})
