type Stop = { id: string; name: string; minutes: number; yen: number };

const STOPS: Stop[] = [
  { id: "museum", name: "Open-Air Museum", minutes: 120, yen: 2000 },
  { id: "valley", name: "Owakudani ropeway", minutes: 90, yen: 1500 },
  { id: "lake", name: "Lake Ashi cruise", minutes: 90, yen: 1700 },
  { id: "onsen", name: "Onsen in Yumoto", minutes: 120, yen: 1450 },
];

state.going = new Set(STOPS.map(stop => stop.id));

const clock = (minutes: number) =>
  [Math.floor(minutes / 60), minutes % 60].map(part => String(part).padStart(2, "0")).join(":");
const yen = (amount: number) => amount.toLocaleString("en-US", { style: "currency", currency: "JPY" });
const chosen = () => STOPS.filter(stop => state.going.has(stop.id));

ui.mount({
  describe() {
    let now = 9 * 60;
    const rows = chosen().map(stop => {
      const start = now;
      now += stop.minutes;
      return [clock(start), stop.name, yen(stop.yen)];
    });
    return col([
      row(STOPS.map(stop => checkbox(stop.id, stop.name, state.going.has(stop.id))), { gap: "md", wrap: true }),
      table(rows, { cols: ["Time", "Stop", { head: "Cost", align: "end" }], empty: "Tick a stop" }),
      kv({ Back: clock(now), Total: yen(chosen().reduce((sum, stop) => sum + stop.yen, 0)) }, { layout: "inline" }),
      button("book", { text: "Find trains for this", variant: "primary", disabled: !rows.length }),
    ], { gap: "md" });
  },
  onEvent(ev) {
    if (ev.key === "book") ui.post(`Find trains for a day in Hakone: ${chosen().map(s => s.name).join(", ")}.`);
    else if (ev.checked) state.going.add(ev.key);
    else state.going.delete(ev.key);
  },
});
