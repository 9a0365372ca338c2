const LANES = ["To do", "Doing", "Done"]
const TASKS = ["Rate limiting", "Fix login bug", "Write API docs", "Cache lookups", "Upgrade Node"]
const START = [0, 1, 0, 1, 2]
state.lanes = [...START]

const inLane = (lane: number) => TASKS.map((_, i) => i).filter(i => state.lanes[i] === lane)

ui.css(".board { display: grid; grid-template-columns: 1fr 1fr 1fr; gap: 8px }")

ui.mount({
  describe: () => col([
    el("div", LANES.map((name, lane) => card([
      inLane(lane).map(i => row([
        lane > 0 && button("back:" + i, "←"),
        text(TASKS[i], {grow: 1}),
        lane < LANES.length - 1 && button("next:" + i, "→"),
      ], {gap: "xs", key: "task" + i})),
      !inLane(lane).length && text("Empty", {tone: "muted"}),
    ], {head: `${name} (${inLane(lane).length})`})), {class: "board"}),
    row([button("send", {text: "Send board", variant: "primary"}), button("reset", "Reset")], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type !== "action") return
    const [verb, id] = ev.key.split(":")
    const i = Number(id)
    if (verb === "back") state.lanes[i] = Math.max(0, state.lanes[i] - 1)
    if (verb === "next") state.lanes[i] = Math.min(LANES.length - 1, state.lanes[i] + 1)
    if (verb === "reset") state.lanes = [...START]
    if (verb === "send") ui.post("Here is the board:\n" + LANES.map((name, lane) => `${name}: ${inLane(lane).map(t => TASKS[t]).join(", ") || "none"}`).join("\n"))
  },
})
