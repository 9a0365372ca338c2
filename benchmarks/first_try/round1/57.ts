type Frame = {values: number[], pair: number[]}
state.values = [7, 3, 11, 1, 9, 5, 12, 2, 8, 4, 10, 6]
state.step = 0
state.playing = false

// One frame per comparison, after the starting frame.
function bubble(start: number[]): Frame[] {
  const a = [...start], frames: Frame[] = [{values: [...a], pair: []}]
  for (let end = a.length - 1; end > 0; end--) {
    let swapped = false
    for (let i = 0; i < end; i++) {
      if (a[i] > a[i + 1]) { [a[i], a[i + 1]] = [a[i + 1], a[i]]; swapped = true }
      frames.push({values: [...a], pair: [i, i + 1]})
    }
    if (!swapped) break
  }
  return frames
}

function insertion(start: number[]): Frame[] {
  const a = [...start], frames: Frame[] = [{values: [...a], pair: []}]
  for (let i = 1; i < a.length; i++) {
    for (let j = i; j > 0; j--) {
      const swap = a[j - 1] > a[j]
      if (swap) [a[j - 1], a[j]] = [a[j], a[j - 1]]
      frames.push({values: [...a], pair: [j - 1, j]})
      if (!swap) break
    }
  }
  return frames
}

const lastStep = () => Math.max(bubble(state.values).length, insertion(state.values).length) - 1

function panel(name: string, frames: Frame[]) {
  const at = Math.min(state.step, frames.length - 1), done = at === frames.length - 1
  const f = frames[at]
  const rects = f.values.map((v, i) =>
    `<rect x="${i * 20 + 2}" y="${122 - v * 10}" width="16" height="${v * 10}" fill="${done ? "#3fb950" : f.pair.includes(i) ? "#f0883e" : "#58a6ff"}"/>`).join("")
  return col([
    text([span(name, "strong"), ` ${at} comparisons`, span(done ? " ✓" : "", "success")]),
    figure(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 124">${rects}</svg>`, f.values.join(" ")),
  ], {gap: "xs", grow: true})
}

function setPlaying(on: boolean) {
  state.playing = on
  ui.every(on ? 200 : 0)
}

ui.mount({
  describe: () => col([
    row([panel("Bubble sort", bubble(state.values)), panel("Insertion sort", insertion(state.values))], {gap: "lg"}),
    row([
      button("play", {text: state.playing ? "Pause" : state.step >= lastStep() ? "Replay" : "Play", variant: "primary"}),
      button("step", {text: "Step", disabled: state.playing || state.step >= lastStep()}),
      button("shuffle", "Shuffle"),
    ], {gap: "sm"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type === "tick" || ev.key === "step") {
      state.step = Math.min(state.step + 1, lastStep())
      if (state.step >= lastStep()) setPlaying(false)
    } else if (ev.key === "play") {
      if (state.step >= lastStep()) state.step = 0
      setPlaying(!state.playing)
    } else if (ev.key === "shuffle") {
      const a = [...state.values]
      for (let i = a.length - 1; i > 0; i--) {
        const j = Math.floor(Math.random() * (i + 1));
        [a[i], a[j]] = [a[j], a[i]]
      }
      state.values = a
      state.step = 0
      setPlaying(false)
    }
  },
})
