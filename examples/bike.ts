const COGS = [28, 24, 22, 20, 18, 16, 14];
const PARTS: Record<string, string> = {
  Frame: "Two triangles, which stay stiff with little metal.",
  Drive: "A 44-tooth ring pulls the chain over one of seven cogs.",
  Wheels: "Spokes in tension carry the load; each turn covers 2.1 m.",
};

state.part = "Frame";
state.gear = 4;

function drawing(): string {
  const ink = (part: string) => (part === state.part ? "#e8590c" : "#868e96");
  const label = (x: number, y: number, words: string) =>
    `<text x="${x}" y="${y}" font-size="14" text-anchor="middle" fill="#868e96">${words}</text>`;
  return `<svg viewBox="0 0 440 230">
    <g fill="none" stroke-width="6" stroke-linecap="round" stroke-linejoin="round">
      <g stroke="${ink("Wheels")}"><circle cx="110" cy="145" r="58"/><circle cx="330" cy="145" r="58"/></g>
      <path stroke="${ink("Frame")}" d="M110 145 175 62H297L200 150ZM200 150 168 40M330 145 290 36"/>
      <path stroke="#868e96" d="M150 38h38M290 36h30"/>
      <g stroke="${ink("Drive")}"><circle cx="200" cy="150" r="18"/><path d="M110 154 200 168"/></g>
    </g>
    ${label(168, 20, "Saddle")}${label(310, 20, "Handlebar")}
    ${label(110, 224, "Cassette")}${label(215, 196, "Chainring")}${label(330, 224, "Front wheel")}
  </svg>`;
}

ui.mount({
  describe: () =>
    col([
      tabs("part", Object.keys(PARTS), state.part),
      figure(drawing(), PARTS[state.part]),
      row([
        button("down", { text: "Easier", disabled: state.gear === 1 }),
        button("up", { text: "Harder", disabled: state.gear === COGS.length }),
        text([span(`Gear ${state.gear}`, "strong"), `: ${((44 / COGS[state.gear - 1]) * 2.1).toFixed(1)} m a turn`]),
      ], { role: "actions", gap: "md" }),
    ], { gap: "sm" }),
  onEvent(ev) {
    if (ev.type === "select") state.part = ev.item;
    if (ev.type === "action") state.gear += ev.key === "up" ? 1 : -1;
  },
});
