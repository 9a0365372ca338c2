const steps = [
  {dir: 0, label: "", client: "CLOSED", server: "LISTEN", note: "The server is listening. Nothing has been sent yet."},
  {dir: 1, label: "SYN seq=100", client: "SYN_SENT", server: "LISTEN", note: "Handshake: the client proposes its first sequence number."},
  {dir: -1, label: "SYN-ACK seq=300 ack=101", client: "SYN_SENT", server: "SYN_RCVD", note: "The server acknowledges it and proposes its own. A SYN uses up one number."},
  {dir: 1, label: "ACK ack=301", client: "ESTABLISHED", server: "ESTABLISHED", note: "The handshake is complete, and data can flow both ways."},
  {dir: 1, label: "FIN seq=101", client: "FIN_WAIT_1", server: "ESTABLISHED", note: "Teardown: the client has nothing more to send."},
  {dir: -1, label: "ACK ack=102", client: "FIN_WAIT_2", server: "CLOSE_WAIT", note: "The connection is half closed: the server may still send."},
  {dir: -1, label: "FIN seq=301", client: "FIN_WAIT_2", server: "LAST_ACK", note: "The server closes its side too."},
  {dir: 1, label: "ACK ack=302", client: "TIME_WAIT", server: "CLOSED", note: "The client waits 2 × MSL before it closes, in case this ACK is lost."},
]
state.step = 0

function draw() {
  const L = 130, R = 430
  const label = (x: number, y: number, s: string, fill: string, anchor = "middle") => `<text x="${x}" y="${y}" font-size="14" text-anchor="${anchor}" fill="${fill}">${s}</text>`
  let svg = label(L, 16, "Client", "#888") + label(R, 16, "Server", "#888")
  for (const x of [L, R]) svg += `<line x1="${x}" y1="24" x2="${x}" y2="276" stroke="#888" stroke-width="3"/>`
  steps.slice(0, state.step + 1).forEach((s, i) => {
    const y = 38 + i * 32
    const colour = i === state.step ? "#d97706" : i <= 3 ? "#3b82f6" : "#a855f7"
    if (s.dir) {
      const from = s.dir > 0 ? L : R, to = s.dir > 0 ? R : L, base = to - s.dir * 12
      svg += `<line x1="${from}" y1="${y}" x2="${base}" y2="${y}" stroke="${colour}" stroke-width="3"/><polygon points="${to},${y} ${base},${y - 6} ${base},${y + 6}" fill="${colour}"/>` + label(280, y - 7, s.label, colour)
    }
    if (!i || s.client !== steps[i - 1].client) svg += label(L - 10, y + 4, s.client, colour, "end")
    if (!i || s.server !== steps[i - 1].server) svg += label(R + 10, y + 4, s.server, colour, "start")
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 280">${svg}</svg>`
}

ui.mount({
  describe() {
    const s = steps[state.step]
    return col([
      figure(draw(), `Client: ${s.client}. Server: ${s.server}.`),
      text(s.note),
      row([
        button("back", {text: "Back", disabled: state.step === 0}),
        button("next", {text: "Next", variant: "primary", disabled: state.step === steps.length - 1}),
        button("reset", "Restart"),
        text(`${state.step} of ${steps.length - 1}`, {tone: "muted"}),
      ], {gap: "sm"}),
    ], {gap: "xs"})
  },
  onEvent(ev) {
    if (ev.key === "next" || (ev.type === "key" && ev.key === "right")) state.step = Math.min(steps.length - 1, state.step + 1)
    if (ev.key === "back" || (ev.type === "key" && ev.key === "left")) state.step = Math.max(0, state.step - 1)
    if (ev.key === "reset") state.step = 0
  },
})
