const PAGE = 4
state.cidr = "10.0.0.0/22"
state.bits = 0
state.page = 0

const dotted = (v: number) => [24, 16, 8, 0].map(s => (v >>> s) & 255).join(".")

function parse() {
  const m = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\/(\d{1,2})$/.exec(String(state.cidr).trim())
  if (!m) return null
  const octets = m.slice(1, 5).map(Number), prefix = Number(m[5])
  if (prefix > 32 || octets.some(o => o > 255)) return null
  const address = octets.reduce((a, o) => a * 256 + o, 0)
  const size = 2 ** (32 - prefix)
  const bits = Math.min(state.bits, 32 - prefix)
  const pages = Math.ceil(2 ** bits / PAGE)
  return {base: address - address % size, prefix, size, bits, pages, page: Math.min(state.page, pages - 1)}
}

const hosts = (size: number) => size > 2 ? size - 2 : size
const usable = (base: number, size: number) =>
  size > 2 ? `${dotted(base + 1)} - ${dotted(base + size - 2)}` : `${dotted(base)} - ${dotted(base + size - 1)}`

ui.mount({
  describe() {
    const net = parse()
    const field = Input("cidr", "CIDR block")
    if (!net) return col([field, notice("Type an IPv4 block such as 10.0.0.0/22.", {tone: "warning"})], {gap: "sm"})
    const total = 2 ** net.bits, each = net.size / total, first = net.page * PAGE
    const rows = Array.from({length: Math.min(PAGE, total - first)}, (_, i) => {
      const base = net.base + (first + i) * each
      return [`${dotted(base)}/${net.prefix + net.bits}`, usable(base, each), String(hosts(each))]
    })
    return col([
      field,
      kv({
        Range: `${dotted(net.base)} - ${dotted(net.base + net.size - 1)}`,
        Usable: usable(net.base, net.size),
        Mask: `${dotted(2 ** 32 - net.size)} (wildcard ${dotted(net.size - 1)})`,
        Hosts: `${hosts(net.size)} of ${net.size} addresses`,
      }),
      row([
        button("split", {text: `Split into ${total * 2}`, variant: "primary", disabled: net.prefix + net.bits >= 32}),
        button("merge", {text: "Merge", disabled: !net.bits}),
        net.pages > 1 && [
          button("prev", {text: "Previous", disabled: net.page === 0}),
          text(`${first + 1}-${first + rows.length} of ${total}`),
          button("next", {text: "Next", disabled: net.page === net.pages - 1}),
        ],
      ], {gap: "sm", wrap: true}),
      net.bits > 0 && table(rows, {cols: ["Subnet", "Usable range", {head: "Hosts", align: "right"}]}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    const net = parse()
    if (!net) return
    if (ev.key === "split") { state.bits = net.bits + 1; state.page = 0 }
    if (ev.key === "merge") { state.bits = Math.max(0, net.bits - 1); state.page = 0 }
    if (ev.key === "prev") state.page = Math.max(0, net.page - 1)
    if (ev.key === "next") state.page = net.page + 1
  },
})
