// Each press links and cuts objects of every kind at random. The card shows the whole graph.
const pick = list => list[Math.floor(Math.random() * list.length)]
class Box { #held; get() { return this.#held } put(it) { this.#held = it } }
const cell = held => ({get: () => held, put(it) { held = it }})
const KINDS = [
  () => ({}), () => [], () => new Map, () => new Box, () => cell(0), () => pick([1, "a", null, undefined, NaN]),
  () => { let held; return {get it() { return held }, set it(to) { held = to }} },
  () => { const kept = [pick(all())]; return Object.assign(() => kept, {isKeeper: true}) },
]
let one = {}, two = cell({})
const fixed = [{}, new Box], hidden = (() => { const list = []; return () => list })()
state.a = {}

const isCell = it => it.put
const partsOf = it => it instanceof Map ? [...it].flat() : it.isKeeper ? [it()] : isCell(it) ? [it.get()]
  : Object.keys(it).sort().map(key => it[key])
function all() {
  const seen = new Set([state, one, two, fixed, hidden()])
  for (const it of seen) for (const part of partsOf(it)) if (Object(part) === part) seen.add(part)
  return [...seen]
}
function change() {
  const into = pick(all()), it = Math.random() < 0.5 ? pick(KINDS)() : pick(all()), roll = Math.random()
  if (roll < 0.1 && Object(it) === it) pick([() => one = it, () => two = it])()
  else if (into instanceof Map) into.set(pick(["k", pick(all())]), it)
  else if (Array.isArray(into)) roll < 0.3 ? into.shift() : into.push(it)
  else if (isCell(into)) into.put(it)
  else if ("it" in into) into.it = it
  else if (!into.isKeeper) roll < 0.2 ? delete into[pick([..."abc"])] : into[pick([..."abc"])] = it
}
for (let n = 0; n < 25; n++) change()

ui.mount({
  describe() {
    const seen = all(), name = it => Object(it) === it ? `#${seen.indexOf(it)}` : String(it)
    const graph = seen.map(it => `${it.constructor.name}(${partsOf(it).map(name)})`)
    return [button("go", "Go"), button("bad", "Bad"), `${name(one)} ${name(two)} ${graph.join(" ")}`]
  },
  onEvent(ev) {
    for (let n = 0; n < 6; n++) change()
    if (ev.key === "bad") throw new Error("no")
  },
})
