state.cidr = "192.168.1.0/24"
const dotted = v => [24, 16, 8, 0].map(s => (v >>> s) & 255).join(".")
function blockDetails() {
  const m = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\/(\d{1,2})$/.exec(String(state.cidr ?? "").trim())
  if (!m) return text("Type an IPv4 block, such as 10.0.0.0/16.", {tone: "warning"})
  const octets = m.slice(1, 5).map(Number), bits = Number(m[5])
  if (octets.some(o => o > 255)) return text("Each part of the address must be 0-255.", {tone: "error"})
  if (bits > 32) return text("The prefix must be 0-32.", {tone: "error"})
  const size = 2 ** (32 - bits), ip = octets.reduce((a, o) => a * 256 + o, 0)
  const first = ip - ip % size, last = first + size - 1, edge = bits < 31 ? 1 : 0
  const commas = v => String(v).replace(/\B(?=(\d{3})+$)/g, ",")
  return kv({
    "First address": dotted(first) + (edge ? " (network)" : ""),
    "Last address": dotted(last) + (edge ? " (broadcast)" : ""),
    "Usable hosts": commas(size - 2 * edge),
    "Host range": `${dotted(first + edge)} to ${dotted(last - edge)}`,
    "All addresses": commas(size),
    Netmask: dotted(2 ** 32 - size),
  })
}
ui.mount({
  describe: () => col([Input("cidr", "IPv4 CIDR block"), blockDetails()], {gap: "sm"}),
  onEvent() {},
})
