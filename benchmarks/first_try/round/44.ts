state.cidr = "192.168.1.0/24"
state.other = "192.168.1.42"

function parseIp(s: string): number | null {
  const p = s.trim().split(".")
  if (p.length !== 4 || p.some(x => !/^\d{1,3}$/.test(x) || +x > 255)) return null
  return p.reduce((a, x) => a * 256 + +x, 0)
}
const dotted = (v: number) => [24, 16, 8, 0].map(s => (v >>> s) & 255).join(".")

ui.mount({
  describe() {
    const fields = Columns([Input("cidr", "IPv4 CIDR"), Input("other", "Is this address inside?")])
    const m = /^(.+)\/(\d{1,2})$/.exec(state.cidr.trim())
    const ip = m ? parseIp(m[1]) : null
    if (!m || ip === null || +m[2] > 32) return col([fields, text("Type a CIDR such as 10.0.0.0/16.", {tone: "warning"})], {gap: "sm"})
    const size = 2 ** (32 - +m[2]), first = ip - ip % size, last = first + size - 1
    const kept = size > 2 ? 1 : 0
    const other = parseIp(state.other)
    const inside = other !== null && other >= first && other <= last
    return col([
      fields,
      kv({
        "Mask": dotted(2 ** 32 - size),
        "First address": dotted(first) + (kept ? " (network)" : ""),
        "Last address": dotted(last) + (kept ? " (broadcast)" : ""),
        "Usable range": `${dotted(first + kept)} to ${dotted(last - kept)}`,
        "Hosts": String(size - 2 * kept).replace(/\B(?=(\d{3})+$)/g, ","),
      }),
      !!state.other.trim() && (other === null
        ? text("That is not an IPv4 address.", {tone: "warning"})
        : text(`${dotted(other)} is ${inside ? "inside" : "outside"} ${dotted(first)}/${m[2]}`, {tone: inside ? "success" : "error"})),
    ], {gap: "sm"})
  },
  onEvent() {},
})
