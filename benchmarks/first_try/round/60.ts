const TASKS = ["schema", "API", "UI", "tests", "docs", "deploy"]
const TEAMS = ["web", "data", "platform"]
for (const t of TASKS) state[t] = "none"
const tasksOf = (team: string) => TASKS.filter(t => state[t] === team)
ui.mount({
  describe() {
    const left = tasksOf("none").length
    return col([
      ...TASKS.map(t => Segmented(t, t, ["none", ...TEAMS])),
      bars(TEAMS.map(team => ({label: team, value: tasksOf(team).length, tone: tasksOf(team).length > 3 ? "warning" : "accent"}))),
      button("send", {text: left ? `${left} left to assign` : "Send assignments", variant: "primary", disabled: left > 0}),
    ])
  },
  onEvent(ev) {
    if (ev.type === "action" && ev.key === "send") ui.post("Task assignments:\n" + TEAMS.map(team => `- ${team}: ${tasksOf(team).join(", ") || "nothing"}`).join("\n"))
  },
})
