state.after = false
const CELL = 48, BLUE = "#2563eb", GREEN = "#15803d", AMBER = "#b45309", GREY = "#8b949e"

const label = (x: number, y: number, s: string, fill = GREY) => `<text x="${x}" y="${y}" text-anchor="middle" font-size="16" fill="${fill}">${s}</text>`
const line = (x1: number, y1: number, x2: number, y2: number, stroke = GREY) => `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${stroke}" stroke-width="3"/>`
function page(centre: number, y: number, keys: number[]) {
  return keys.map((k, i) => {
    const x = centre - keys.length * CELL / 2 + i * CELL
    return `<rect x="${x}" y="${y}" width="${CELL - 2}" height="40" rx="3" fill="${k === 35 ? GREEN : k === 40 ? AMBER : BLUE}"/>` + label(x + CELL / 2 - 1, y + 26, String(k), "#ffffff")
  }).join("")
}

function picture() {
  const parts = state.after
    ? [
        line(288, 74, 80, 140), line(336, 74, 270, 140), line(384, 74, 450, 140), line(430, 74, 640, 140),
        label(360, 22, "Parent: 40 moved up"), page(360, 34, [20, 40, 70]),
        page(80, 140, [5, 10]), page(270, 140, [30, 35]), page(450, 140, [50, 60]), page(640, 140, [80, 90]),
        label(80, 204, "Page A"), label(270, 204, "Page B: lower half"), label(450, 204, "New page D: upper half"), label(640, 204, "Page C"),
        label(270, 232, "35 inserted", GREEN),
      ]
    : [
        line(312, 74, 80, 140), line(360, 74, 360, 140), line(406, 74, 640, 140),
        label(360, 22, "Parent"), page(360, 34, [20, 70]),
        page(80, 140, [5, 10]), page(360, 140, [30, 40, 50, 60]), page(640, 140, [80, 90]),
        label(80, 204, "Page A"), label(360, 204, "Page B: full (4 of 4)"), label(640, 204, "Page C"),
        label(360, 232, "35 belongs here, but does not fit", GREEN),
      ]
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 245">${parts.join("")}</svg>`
}

ui.mount({
  describe: () => col([
    figure(picture(), state.after ? "After the split" : "Before: inserting 35"),
    text(state.after
      ? "The median of 30 35 40 50 60 moves up and points to the new page. If the parent were full, it would split too."
      : "A page holds at most four keys, so page B must split around the median, 40."),
    button("flip", {text: state.after ? "Show before" : "Show after", variant: "primary"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.key === "flip") state.after = !state.after
  },
})
