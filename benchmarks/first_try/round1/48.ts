state.token = ""
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

function decode(part: string) {
  let buffer = 0, bits = 0, escaped = ""
  for (const ch of part.replace(/=+$/, "")) {
    const v = ALPHABET.indexOf(ch)
    if (v < 0) throw new Error("not base64url")
    buffer = ((buffer << 6) | v) & 0xffff
    bits += 6
    if (bits >= 8) {
      bits -= 8
      escaped += "%" + ((buffer >> bits) & 255).toString(16).padStart(2, "0")
    }
  }
  const value = JSON.parse(decodeURIComponent(escaped))
  if (!value || typeof value !== "object") throw new Error("not an object")
  return value
}

function length(seconds: number) {
  const s = Math.round(Math.abs(seconds))
  return s < 120 ? `${s} s` : s < 7200 ? `${Math.round(s / 60)} min` : s < 172800 ? `${Math.round(s / 3600)} hours` : `${Math.round(s / 86400)} days`
}
function when(seconds: number) {
  const d = new Date(seconds * 1000)
  return isNaN(d.getTime()) ? String(seconds) : d.toISOString().replace("T", " ").replace(/\.\d+Z$/, " UTC")
}

function expiry(payload) {
  const now = Date.now() / 1000
  if (typeof payload.exp === "number" && payload.exp <= now) return notice(when(payload.exp), {head: `Expired ${length(now - payload.exp)} ago`, tone: "error"})
  if (typeof payload.nbf === "number" && payload.nbf > now) return notice(`Valid from ${when(payload.nbf)}`, {head: "Not valid yet", tone: "warning"})
  if (typeof payload.exp !== "number") return notice("The payload has no numeric exp claim.", {head: "No expiry", tone: "warning"})
  return notice(when(payload.exp), {head: `Not expired: ${length(payload.exp - now)} left`, tone: "success"})
}

function result() {
  const token = String(state.token).trim().replace(/^Bearer\s+/i, "").replace(/\s+/g, "")
  if (!token) return text(span("Paste a token above. It is decoded in this card and not sent to me.", "muted"))
  const parts = token.split(".")
  if (parts.length !== 3) return notice(`Expected 3 parts separated by dots, found ${parts.length}.`, {head: "Not a signed JWT", tone: "error"})
  let header, payload
  try {
    header = decode(parts[0])
    payload = decode(parts[1])
  } catch {
    return notice("The header or payload is not base64url-encoded JSON.", {head: "Cannot decode", tone: "error"})
  }
  return col([
    expiry(payload),
    row([section([json(header)], {head: "Header", grow: 1}), section([json(payload)], {head: "Payload", grow: 2})], {gap: "md", wrap: true}),
    text(span("The signature is not verified.", "muted")),
  ], {gap: "sm"})
}

ui.mount({
  describe: () => col([Input("token", "JWT"), result(), !!state.token && row([button("recheck", "Check again"), button("clear", "Clear")], {gap: "sm"})], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key === "clear") state.token = ""
  },
})
