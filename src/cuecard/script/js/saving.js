// A script's memory, written as plain data for the store.
//
// `state` is written as a tree, `outside` has the other originals that have changed, and `notes` says by path
// what a tree cannot:
//
//   same PATH       it is the object that was written there
//   from PATH       it is that original, which has moved here
//   is PATH         it is that original, and its content is not written here
//   new             it is not the original that stood here
//   made SITE NAME  it is a closure that was made during an event, and its scope is its field "^"
//   lost WHAT       only running the steps again gives it back; else it is something that fails when used
//
// The path of an original in `outside` is in angle brackets, since another object may now stand where it stood.
// After a path, "?" has the keys that are undefined, the holes of an array, whether there is no prototype,
// and how the object is locked.
// So with `const A = [{}, {}]`, `state.at = A[1]` has the note {"state.at": ["from", "A.1"]}.
const __saving = (() => {
  const { getPrototypeOf, keys } = Object, { isArray } = Array;
  const { contentOf, hollowAs, sealedAs, refill, isAccessor, isPlain, hasSymbols, names } = __objects;
  const { closureOf } = __closures;
  const { originals, small, large, grown, QUICK, THOROUGH } = __originals;
  const { originalAt, pathOf, hasChanged, isObject, sizeOf } = __originals;
  const OBJECT = Object.prototype, ARRAY = Array.prototype;
  const DEPTH = 64, REPEATED = 20000;
  // In milliseconds. What the journal can keep instead must never make an event run out of time.
  const PATIENCE = 400;
  // What each stand-in for a lost value was.
  const stubs = new WeakMap();
  let deadline = 0;
  const isLate = () => __clock.elapsed() > deadline;

  // What it is, if a restart could not make it.
  function unfit(value, original) {
    if (typeof value === "symbol") return "a symbol that was made during an event";
    if (typeof value === "function") {
      if (isLate()) return "one of very many closures";
      const canBeMade = closureOf(value).site !== undefined && !(value.prototype && keys(value.prototype).length);
      return canBeMade ? "" : "a function that cannot be made again";
    }
    const prototype = getPrototypeOf(value), isKnown = original || !prototype || names.has(prototype);
    return sealedAs(value) || (isKnown ? "" : "an object of a class that was made during an event");
  }

  // Writes one tree, breadth first so that each object stands at its shortest path.
  class Writer {
    notes = {};
    lost = [];
    repeats = [];
    places = new Map();

    // One that writes outside `state` has the places of all `earlier` trees, and `left` values to spend.
    constructor(earlier, left = Infinity) {
      this.earlier = earlier;
      this.left = left;
    }

    write(original, path) {
      const root = { ...original, path, original, depth: 0 }, queue = this.queue = [];
      const why = isObject(root.value) && !root.isPrototype && sealedAs(root.value);
      if (why) this.lost.push([path, why]);
      this.open(root);
      for (let next = 0; next < queue.length; next++) this.fill(queue[next]);
      return root.data;
    }

    open(place, scope) {
      const { value } = place, prototype = getPrototypeOf(value);
      if (place.depth > DEPTH) throw new TypeError(`state is nested past the limit of ${DEPTH}`);
      if (this.earlier && ((this.left -= 1 + sizeOf(value)) < 0 || isLate())) throw new RangeError("very large");
      const content = place.content = isPlain(prototype) ? { ...value } : contentOf(value), isList = isArray(content);
      const fields = place.data = place.fields = isList ? content.slice() : { ...content };
      if (scope) fields["^"] = scope;
      if (prototype === OBJECT || !prototype ? "$type" in fields : prototype !== ARRAY || !isList) {
        place.data = { $type: names.get(prototype) ?? "Object", value: fields };
      }
      if (!prototype) this.detail(place).isBare = true;
      if (!place.original && !Object.isExtensible(value)) {
        this.detail(place).lock = Object.isFrozen(value) ? "freeze" : Object.isSealed(value) ? "seal" : "preventExtensions";
      }
      this.places.set(value, place);
      this.queue.push(place);
      return place.data;
    }

    fill(place) {
      const { value, fields } = place, named = isArray(fields) ? null : keys(fields), count = (named ?? fields).length;
      if (named) this.left -= count;
      for (let at = 0; at < count; at++) {
        const key = named ? named[at] : at, item = fields[key];
        if (typeof item === "number" ? item - item !== 0 : typeof item !== "string") this.put(place, key, item);
      }
      if (!named && fields !== place.data) {
        if (value instanceof Date) place.data.value = fields[0];
        if (value instanceof Map) {
          place.data.value = Array.from({ length: count / 2 }, (_, at) => fields.slice(2 * at, 2 * at + 2));
        }
      }
    }

    put(parent, key, value) {
      if (value === null || typeof value === "boolean") return;
      const { fields } = parent;
      if (value === undefined) {
        (this.detail(parent)[key in fields ? "blanks" : "holes"] ??= []).push(key);
      } else if (typeof value === "number" || typeof value === "bigint") {
        fields[key] = { $type: typeof value === "number" ? "Number" : "BigInt", value: String(value) };
      } else {
        const original = originals.get(value), depth = parent.depth + 1;
        fields[key] = this.refer({ value, parent, key, depth, original, content: null, fields: null, data: null });
      }
    }

    refer(place) {
      const { value, parent, key, original } = place;
      const first = this.places.get(value) ?? this.earlier?.get(value);
      if (first) {
        this.notes[pathOf(place)] = ["same", pathOf(first)];
        this.repeats.push([place, first]);
        return { $type: "Same", value: pathOf(first) };
      }
      const stayed = original ? original.parent === parent.original && original.key === key
        : !originalAt(parent.original, key);
      const isFunction = typeof value === "function", isGetter = original && isAccessor(value);
      if (isFunction && stubs.has(value)) return this.note(place, "lost", stubs.get(value));
      // An original's getter is there again after a restart, and is no part of the data.
      if (isGetter && parent.original?.content?.[key] === value) return undefined;
      if (original && (!isObject(value) || isGetter || (this.earlier && original.isOutside))) {
        return this.note(place, "is", pathOf(original));
      }
      const why = unfit(value, original);
      if (why) this.lost.push([pathOf(place), why]);
      // Whatever has data keeps that, for a new version of the card.
      if (why && (!isObject(value) || hollowAs(value))) return this.note(place, "lost", why);
      if (isFunction) {
        const { site, scope } = closureOf(value);
        this.note(place, "made", site, String(value.name));
        return this.open(place, scope);
      }
      if (!stayed) this.note(place, ...original ? ["from", pathOf(original)] : ["new"]);
      return this.open(place);
    }

    note(place, ...words) {
      this.notes[pathOf(place)] = words;
      return null;
    }

    detail(place) {
      return this.notes[pathOf(place) + "?"] ??= {};
    }

    // People and fields read `state` as plain data, so a shared object is written again wherever that is cheap.
    repeat() {
      let left = REPEATED;
      const fits = (value, depth) => typeof value === "function" ? !this.places.has(value)
        : !isObject(value) || (depth < 16 && (left -= 1 + sizeOf(value)) > 0
          && Object.values(this.places.get(value)?.content ?? {}).every(item => fits(item, depth + 1)));
      for (const [{ parent, key }, first] of this.repeats) if (fits(first.value, 0)) {
        if (parent.value instanceof Map && isArray(parent.fields)) parent.data.value[key >> 1][key & 1] = first.data;
        else parent.fields[key] = first.data;
      }
    }
  }

  function outgrow(original) {
    if (small.delete(original)) grown.add(original);
  }

  // Gives what to save, what `rollBack` needs to return to it, and the path and kind of a part that is `missing`
  // from it. Large data outside `state` is missing unless the save `isThorough`.
  function save(state, isThorough) {
    deadline = __clock.elapsed() + PATIENCE;
    const main = new Writer(), saved = { state: main.write(originals.get(state), "state") };
    main.repeat();
    // A new version gives its own first value to an empty field, but not to one that was `cleared`.
    const first = originals.get(state).content, now = main.places.get(state).content;
    const cleared = keys(first).filter(name => now[name] === null && first[name] != null);
    if (cleared.length) saved.cleared = cleared;
    const { notes, places } = main, outside = {};
    let missing = main.lost[0] ?? __originals.unseen();
    isThorough &&= !missing;
    let left = isThorough ? THOROUGH : QUICK;
    for (const original of isThorough ? [...small, ...large, ...grown] : small) {
      if (grown.delete(original)) small.add(original);
      if (places.has(original.value) || !hasChanged(original)) continue;
      const writer = new Writer(places, left), path = original.isVariable ? pathOf(original) : `<${pathOf(original)}>`;
      try {
        const data = writer.write(original, path);
        missing ??= writer.lost[0];
        if (writer.lost.length) continue;
        outside[path] = data;
        Object.assign(notes, writer.notes);
        for (const [value, place] of writer.places) places.set(value, place);
        if (left - writer.left > QUICK) outgrow(original);
        left = writer.left;
      } catch (error) {
        if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
        outgrow(original);
        missing ??= [path, error instanceof RangeError ? "very large" : "nested very deeply"];
        if (large.has(original)) break;
      }
    }
    const [skipped] = large.size ? large : grown;
    if (skipped && !isThorough) missing ??= [pathOf(skipped), "very large"];
    missing &&= [missing[0].replace(/^let |[<>]/g, ""), missing[1]];
    return { saved: { ...saved, notes, outside }, undo: places, missing };
  }

  // Gives whether that has undone all. A new prototype stays, and so does a field whose key is a symbol.
  function rollBack(undo) {
    __originals.reset();
    for (const { value, content } of undo.values()) refill(value, content);
    return !__originals.unseen() && ![...undo.values(), ...small].some(({ value }) => hasSymbols(value));
  }

  return { save, rollBack, stubs };
})();
