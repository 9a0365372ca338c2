const SOURCE = [
  'console.log("start")',
  'setTimeout(() => console.log("timeout"), 0)',
  'Promise.resolve().then(() => console.log("promise"))',
  'console.log("end")',
]
const OUTPUT = ["start", "end", "promise", "timeout"]
const STEPS = [
  {line: -1, stack: ["script"], micro: [], tasks: [], printed: 0, note: "The script starts as the first task."},
  {line: 0, stack: ["script", "console.log"], micro: [], tasks: [], printed: 1, note: "Synchronous code runs at once."},
  {line: 1, stack: ["script", "setTimeout"], micro: [], tasks: [], printed: 1, note: "setTimeout hands its callback to the host's timer."},
  {line: 1, stack: ["script"], micro: [], tasks: ["timeout callback"], printed: 1, note: "The timer expires. Its callback must wait in the task queue."},
  {line: 2, stack: ["script", "then"], micro: ["promise callback"], tasks: ["timeout callback"], printed: 1, note: "The promise is already resolved, so its callback is queued as a microtask."},
  {line: 3, stack: ["script", "console.log"], micro: ["promise callback"], tasks: ["timeout callback"], printed: 2, note: "The script runs to its end before any callback."},
  {line: -1, stack: [], micro: ["promise callback"], tasks: ["timeout callback"], printed: 2, note: "The stack is empty. All microtasks run before the next task."},
  {line: 2, stack: ["promise callback", "console.log"], micro: [], tasks: ["timeout callback"], printed: 3, note: "The promise callback runs first, although it was registered second."},
  {line: 1, stack: ["timeout callback", "console.log"], micro: [], tasks: [], printed: 4, note: "No microtasks remain, so the loop takes the next task."},
  {line: -1, stack: [], micro: [], tasks: [], printed: 4, note: "Both queues are empty and the loop is idle."},
]
state.step = 0

ui.css(".queues { display: grid; grid-template-columns: 1fr 1fr 1fr; gap: 8px }")
const box = (head: string, items: string[]) => card(items.length ? items.map(x => text(x)) : [text("empty", {tone: "muted"})], {head})
const go = (by: number) => { state.step = Math.max(0, Math.min(STEPS.length - 1, state.step + by)) }

ui.mount({
  describe() {
    const s = STEPS[state.step]
    return col([
      code(SOURCE.map((l, i) => (i === s.line ? "▶ " : "  ") + l).join("\n"), "javascript"),
      el("div", [box("Call stack", [...s.stack].reverse()), box("Microtasks", s.micro), box("Tasks", s.tasks)], {class: "queues"}),
      kv({Console: OUTPUT.slice(0, s.printed).join(", ") || "nothing yet"}),
      text(s.note, {tone: "info"}),
      row([
        button("back", {text: "Back", disabled: state.step === 0}),
        button("next", {text: "Next", variant: "primary", disabled: state.step === STEPS.length - 1}),
        button("restart", "Restart"),
        text(`Step ${state.step + 1} of ${STEPS.length}`, {tone: "muted"}),
      ], {gap: "sm"}),
    ], {gap: "sm"})
  },
  onEvent(ev) {
    if (ev.type === "key") {
      if (ev.key === "right") go(1)
      if (ev.key === "left") go(-1)
    }
    if (ev.key === "next") go(1)
    if (ev.key === "back") go(-1)
    if (ev.key === "restart") state.step = 0
  },
})
