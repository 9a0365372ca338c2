state.source = "Hello, world!"
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
function toBase64(encoded: string) {
  const bytes = (encoded.match(/%..|./g) ?? []).map(p => p.length === 3 ? parseInt(p.slice(1), 16) : p.charCodeAt(0))
  let out = ""
  for (let i = 0; i < bytes.length; i += 3) {
    const v = (bytes[i] << 16) | ((bytes[i + 1] ?? 0) << 8) | (bytes[i + 2] ?? 0)
    out += ALPHABET[v >> 18] + ALPHABET[(v >> 12) & 63]
    out += i + 1 < bytes.length ? ALPHABET[(v >> 6) & 63] : "="
    out += i + 2 < bytes.length ? ALPHABET[v & 63] : "="
  }
  return out
}
ui.mount({
  describe() {
    const url = encodeURIComponent(state.source.replace(/[\ud800-\udfff]/gu, "\ufffd"))
    const b64 = toBase64(url)
    return col([
      TextArea("source", "Text"),
      section([code(b64, "text"), Button("Copy Base64", copy(b64))], {head: "Base64"}),
      section([code(url, "text"), Button("Copy URL encoding", copy(url))], {head: "URL encoding"}),
    ], {gap: "sm"})
  },
  onEvent() {},
})
