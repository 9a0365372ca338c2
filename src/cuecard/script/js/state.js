// A script's memory: written as plain data for the store, and put back after a failed event or a restart.
//
// A restart runs the program again, which makes its first objects again. Those are its *originals*, each known
// by the path at which it stood. An original is refilled, never replaced, so whatever holds it sees the saved
// content. `state` is written as a tree, `outside` has the originals that only variables reach and that have
// changed, and `notes` says by path what a tree cannot:
//
//   same PATH      it is the object that was written there
//   from PATH      it is that original, which has moved here
//   is PATH        it is that original, and its content is not written here
//   new            it is not the original that stood here
//   lost WHAT      it cannot be saved, and comes back as something that fails when it is used
//
// After a path, "?" has the keys that are undefined, the holes of an array, and whether there is no prototype.
// So with `const A = [{}, {}]`, `state.at = A[1]` has the note {"state.at": ["from", "A.1"]}.
const __state = (() => {
  const { getPrototypeOf, keys, is } = Object, { isArray } = Array;
  const { contentOf, refill, blank, isAccessor, types, names } = __objects;
  const OBJECT = Object.prototype, ARRAY = Array.prototype;
  const DEPTH = 64, WATCHED = 20000, KNOWN = 100000, REPEATED = 20000;
  const isObject = value => typeof value === "object" && value !== null;
  const hasIdentity = value => isObject(value) || typeof value === "function" || typeof value === "symbol";
  const sizeOf = value => value instanceof Set || value instanceof Map ? value.size
    : isArray(value) || ArrayBuffer.isView(value) ? value.length : 0;

  // An original is {value, parent, key}, the last `root` that reached it, and its first `content` and `keys`.
  const originals = new Map(), watched = new Set(), stubs = new WeakMap();
  let hasAccessors = false;
  const step = key => /^[\w$#]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  const pathOf = place => place.path ??= place.parent.isVariable ? place.parent.path.slice(4)
    : pathOf(place.parent) + step(place.key);
  const originalAt = (parent, key) => {
    const original = parent && originals.get(parent.content?.[key]);
    return original?.parent === parent && original?.key == key ? original : undefined;
  };

  // Makes originals of all that a root holds, until `left` values are seen. Gives those that it reached.
  function survey(root, left) {
    originals.set(root.value, root);
    const reached = [root];
    for (let next = 0; next < reached.length; next++) {
      const place = reached[next], { value } = place;
      if (typeof value === "symbol" || watched.has(place)) continue;
      if (left < 0 || (left < Infinity && sizeOf(value) > KNOWN)) return { reached, isWhole: false };
      const content = place.content ??= contentOf(value), fields = place.keys = isArray(content) ? null : keys(content);
      const count = (fields ?? content).length;
      left -= count;
      for (let at = 0; at < count; at++) {
        const key = fields ? fields[at] : at, item = content[key];
        if (typeof item === "number" || typeof item === "string" || !hasIdentity(item)) continue;
        let original = originals.get(item);
        if (!original) originals.set(item, original = { value: item, parent: place, key, root: null, content: null, keys: null });
        if (original.root === root) continue;
        original.root = root;
        reached.push(original);
      }
    }
    return { reached, isWhole: left >= 0 };
  }

  // Called once the program has run. `variables` has a [get, set] for each at its top.
  function begin(state, variables, accessors) {
    hasAccessors = accessors;
    const values = Object.values(variables).map(([get]) => get());
    __objects.loaded(values.filter(value => typeof value === "function"), hasAccessors);
    survey({ value: state, path: "state" }, Infinity);
    // So that no variable's survey goes into `state` itself, which is always written.
    watched.add(originals.get(state));
    for (const name of keys(variables)) {
      const root = { value: __objects.variable(variables[name]), path: `let ${name}`, isVariable: true };
      const { reached, isWhole } = survey(root, WATCHED);
      for (const place of isWhole ? reached : [root]) if (place.content) watched.add(place);
    }
    watched.delete(originals.get(state));
  }

  function hasChanged({ value, content, keys: fields, isVariable }) {
    const prototype = getPrototypeOf(value);
    const now = prototype === ARRAY || (prototype === OBJECT && !isVariable && !hasAccessors) ? value : contentOf(value);
    let at = (fields ?? content).length;
    if (at !== (fields ? keys(now) : now).length) return true;
    while (at--) {
      const key = fields ? fields[at] : at;
      if (content[key] !== now[key] && !is(content[key], now[key])) return true;
    }
    return false;
  }

  function resetWatched() {
    for (const place of watched) if (hasChanged(place)) refill(place.value, place.content);
  }

  // What it is, if a restart could not make it.
  function unfit(value, original) {
    if (stubs.has(value)) return stubs.get(value);
    if (!isObject(value)) return original ? "" : `a ${typeof value} that was made during an event`;
    const prototype = getPrototypeOf(value);
    if (!prototype || names.has(prototype)) return "";
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    return tag !== "Object" ? `a ${tag}` : original ? "" : "an object of a class that was made during an event";
  }

  // Writes one tree, breadth first so that each object stands at its shortest path.
  class Writer {
    notes = {};
    lost = [];
    repeats = [];
    places = new Map();

    constructor(earlier) {
      this.earlier = earlier;
      this.left = earlier ? WATCHED : Infinity;
    }

    write(original) {
      const root = { ...original, path: pathOf(original), original, depth: 0 }, queue = this.queue = [];
      this.open(root);
      for (let next = 0; next < queue.length; next++) this.fill(queue[next]);
      return root.data;
    }

    open(place) {
      const { value } = place, prototype = getPrototypeOf(value);
      if (place.depth > DEPTH) throw new TypeError(`state is nested past the limit of ${DEPTH}`);
      if (this.earlier && (this.left -= 1 + sizeOf(value)) < 0) throw new TypeError(`it has over ${WATCHED} values`);
      const content = place.content = prototype === OBJECT && !place.isVariable && !hasAccessors ? { ...value } : contentOf(value);
      const fields = place.data = place.fields = isArray(content) ? content.slice() : { ...content };
      if (prototype === OBJECT || !prototype ? "$type" in fields : prototype !== ARRAY) {
        place.data = { $type: names.get(prototype) ?? "Object", value: fields };
      }
      if (!prototype) this.detail(place).isBare = true;
      this.places.set(value, place);
      this.queue.push(place);
      return place.data;
    }

    fill(place) {
      const { value, fields } = place, named = isArray(fields) ? null : keys(fields), count = (named ?? fields).length;
      for (let at = 0; at < count; at++) {
        const key = named ? named[at] : at, item = fields[key];
        if (typeof item === "number" ? item - item !== 0 : typeof item !== "string") this.put(place, key, item);
      }
      if (!named && fields !== place.data) {
        if (value instanceof Date) place.data.value = fields[0];
        if (value instanceof Map) place.data.value = Array.from({ length: count / 2 }, (_, at) => fields.slice(2 * at, 2 * at + 2));
      }
      if (hasAccessors && named && !place.original) {
        for (const key of keys(value)) if (isAccessor(value, key)) {
          fields[key] = null;
          this.lose({ parent: place, key }, "a getter that was made during an event");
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
      const prototype = typeof value === "object" && getPrototypeOf(value);
      const stayed = original ? original.parent === parent.original && original.key === key : !originalAt(parent.original, key);
      if (stayed && !this.earlier && (prototype === OBJECT || prototype === ARRAY)) return this.open(place);
      const why = this.earlier && original ? "" : unfit(value, original);
      if (why) this.lose(place, why);
      else if (original && (!isObject(value) || (this.earlier && original.root?.isVariable))) {
        this.notes[pathOf(place)] = ["is", pathOf(original)];
        return null;
      } else if (!stayed) {
        this.notes[pathOf(place)] = original ? ["from", pathOf(original)] : ["new"];
      }
      return isObject(value) && !stubs.has(value) ? this.open(place) : null;
    }

    detail(place) {
      return this.notes[pathOf(place) + "?"] ??= {};
    }

    lose(place, what) {
      this.notes[pathOf(place)] = ["lost", what];
      this.lost.push([pathOf(place), what]);
    }

    // People and fields read `state` as plain data, so a shared object is written again wherever that is cheap.
    repeat() {
      let left = REPEATED;
      const fits = (value, depth) => !isObject(value) || (depth < 16 && (left -= 1 + sizeOf(value)) > 0
        && Object.values(this.places.get(value)?.content ?? {}).every(item => fits(item, depth + 1)));
      for (const [{ parent, key }, first] of this.repeats) if (fits(first.value, 0)) {
        if (parent.value instanceof Map && isArray(parent.fields)) parent.data.value[key >> 1][key & 1] = first.data;
        else parent.fields[key] = first.data;
      }
    }
  }

  // Gives what to save, what `rollBack` needs to return to it, and a sentence on each part that is not in it.
  function save(state) {
    const main = new Writer(), saved = { state: main.write(originals.get(state)) };
    main.repeat();
    const { notes, places } = main, outside = {};
    const losses = main.lost.slice(0, 1).map(([path, what]) =>
      `${path} is ${what}. It cannot be saved, and will fail after a restart. Keep plain data, or an instance of a top-level class.`);
    for (const original of watched) {
      if (places.has(original.value) || !hasChanged(original)) continue;
      const writer = new Writer(places);
      try {
        const data = writer.write(original);
        if (writer.lost.length) throw new TypeError(`it holds ${writer.lost[0][1]}`);
        outside[pathOf(original)] = data;
        Object.assign(notes, writer.notes);
        for (const [value, place] of writer.places) places.set(value, place);
      } catch (error) {
        watched.delete(original);
        losses.push(`${pathOf(original).replace("let ", "")} will start over after a restart, since ${error.message}.`);
      }
    }
    return { saved: { ...saved, notes, outside }, undo: places, losses };
  }

  function rollBack(undo) {
    resetWatched();
    for (const { value, content } of undo.values()) refill(value, content);
  }

  function stub(path, what) {
    const fail = () => { throw new TypeError(`${path} was ${what}, and could not be saved`); };
    const made = new Proxy(() => {}, { get: fail, set: fail, apply: fail, has: fail, ownKeys: fail });
    stubs.set(made, what);
    return made;
  }

  // In a `revised` program the originals are others, so only its functions are looked for.
  function restore(state, { state: tree, notes, outside = {}, kept = [] }, revised) {
    let byPath;
    const originalOf = path => (byPath ??= new Map([...originals.values()].map(one => [pathOf(one), one]))).get(path);
    const made = new Map(), fillings = [], repeats = [], root = originals.get(state);

    function read(data, path, original, isVariable) {
      if (!isObject(data)) return data;
      let { $type: name, value: fields } = "$type" in data ? data : { $type: isArray(data) ? "Array" : "Object", value: data };
      if (name === "Number" || name === "BigInt") return globalThis[name](fields);
      const { blanks = [], holes = [], isBare } = notes?.[path + "?"] ?? {};
      // A class that a new version no longer has leaves plain data.
      const type = isBare ? null : types.get(name) ?? (isArray(fields) ? Array : Object);
      if (name === "Date" && !isArray(fields)) fields = [fields];
      else if (isArray(fields) && (type === Map || type?.prototype instanceof Map)) fields = fields.flat();
      if (original && !isAlike(original.value, type, fields)) original = undefined;
      const content = isArray(fields) ? fields.slice() : { ...fields };
      for (const key of isArray(fields) ? fields.keys() : keys(fields)) {
        const at = isVariable ? path.slice(4) : path + step(key), [note, about] = notes?.[at] ?? [];
        if (note === "same") repeats.push([content, key, about]);
        else if (note === "is") content[key] = originalOf(about)?.value ?? stub(at, "a part of an earlier version");
        else {
          // Format 1 had no notes, and named the originals that still stood at the top of `state`.
          const stood = notes ? !note : original === root && kept.includes(key);
          const was = revised ? undefined : note === "from" ? originalOf(about) : stood && originalAt(original, key);
          content[key] = read(fields[key], at, was);
          if (note === "lost") made.set(at, content[key] = stub(at, about));
        }
      }
      for (const key of blanks) content[key] = undefined;
      for (const key of holes) delete content[key];
      const value = original?.value ?? (type ? blank(type, content["#"] ? fields["#"] : content) : Object.create(null));
      made.set(path, value);
      fillings.push([value, content]);
      return value;
    }

    read(tree, "state", root);
    const top = fillings.at(-1)[1];
    for (const path of keys(outside)) {
      const original = originalOf(path);
      if (original) read(outside[path], path, original, original.isVariable);
    }
    for (const [content, key, path] of repeats) content[key] = made.get(path) ?? stub(path, "a part of an earlier version");
    for (const name in root.content) {
      if (revised && stubs.has(top[name])) delete top[name];
      if (revised || (!notes && typeof state[name] === "function")) top[name] ??= state[name];
    }
    // Making an empty object runs its fields' first values, which may have counted something up.
    resetWatched();
    for (const [value, content] of fillings) refill(value, content);
  }

  function isAlike(value, type, fields) {
    const prototype = getPrototypeOf(value);
    if (prototype !== (type?.prototype ?? null)) return type === Object && !names.has(prototype);
    return !ArrayBuffer.isView(value) || value.length === fields.length;
  }

  return { begin, save, rollBack, restore };
})();
