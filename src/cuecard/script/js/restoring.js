// Puts a saved memory back into a program that has just run again. `saving.js` describes the form.
const __restoring = (() => {
  const { getPrototypeOf, keys } = Object, { isArray } = Array;
  const { refill, blank, isAccessor, types, names } = __objects, { remake, canRemake } = __closures;
  const { originals, originalAt, pathOf, step, isObject } = __originals, { stubs } = __saving;
  const EARLIER = "a part of an earlier version";

  function stub(path, what) {
    const fail = () => { throw new TypeError(`${path} was ${what}, and could not be saved`); };
    const made = new Proxy(() => {}, { get: fail, set: fail, apply: fail, has: fail, ownKeys: fail });
    stubs.set(made, what);
    return made;
  }

  function isAlike({ value, isVariable }, type, fields) {
    const prototype = getPrototypeOf(value);
    if (prototype !== (type?.prototype ?? null)) return isVariable || (type === Object && !names.has(prototype));
    return !ArrayBuffer.isView(value) || value.length === fields.length;
  }

  // Reads trees into objects, which stay empty until all are read, since any may hold any other.
  class Reader {
    made = new Map();
    contents = new Map();
    links = [];
    closures = [];
    locks = [];

    // In a `revised` program the originals are others, so only its functions are looked for.
    constructor({ notes, kept = [] }, revised) {
      Object.assign(this, { notes, kept, revised });
    }

    originalOf(path) {
      return (this.byPath ??= new Map([...originals.values()].map(one => [pathOf(one), one]))).get(path);
    }

    read(data, path, original) {
      if (!isObject(data)) return data;
      let [name, fields] = "$type" in data ? [data.$type, data.value] : [isArray(data) ? "Array" : "Object", data];
      if (name === "Number" || name === "BigInt") return globalThis[name](fields);
      const { blanks = [], holes = [], isBare, lock } = this.notes?.[path + "?"] ?? {};
      // A class that a new version no longer has leaves plain data.
      const type = isBare ? null : types.get(name) ?? (isArray(fields) ? Array : Object);
      if (name === "Date" && !isArray(fields) && !fields?.["#"]) fields = [fields];
      else if (isArray(fields) && (type === Map || type?.prototype instanceof Map)) fields = fields.flat();
      if (original && !isAlike(original, type, fields)) original = undefined;
      const content = isArray(fields) ? fields.slice() : { ...fields };
      for (const key of isArray(fields) ? fields.keys() : keys(fields)) {
        this.readField(content, key, original?.isVariable ? path.slice(4) : path + step(key), original);
      }
      for (const key of blanks) content[key] = undefined;
      for (const key of holes) delete content[key];
      for (const key of original?.keys ?? []) {
        if (isAccessor(original.content[key]) && !Object.hasOwn(content, key)) content[key] = original.content[key];
      }
      const value = original?.value ?? (type ? blank(type, content["#"] ? fields["#"] : content) : Object.create(null));
      if (lock && !original) this.locks.push([lock, value]);
      this.made.set(path, value);
      this.contents.set(value, content);
      return value;
    }

    readField(content, key, path, parent) {
      const [note, about, name] = this.notes?.[path] ?? [];
      if (note === "same") return this.links.push([content, key, about]);
      if (note === "is") return content[key] = this.originalOf(about)?.value ?? stub(path, EARLIER);
      // Format 1 had no notes, and named the originals that still stood at the top of `state`.
      const stood = this.notes ? !note : parent?.path === "state" && this.kept.includes(key);
      const was = this.revised ? undefined : note === "from" ? this.originalOf(about) : stood && originalAt(parent, key);
      content[key] = this.read(content[key], path, was || undefined);
      if (note === "made" && !this.revised && canRemake(about)) {
        this.closures.push([path, about, name]);
        this.links.push([content, key, path]);
      } else if (note === "lost" || note === "made") {
        this.made.set(path, content[key] = stub(path, note === "lost" ? about : EARLIER));
      }
    }

    // A new version has no use for stand-ins. Without them, `state.next ??= …` makes what is missing.
    dropStubs() {
      for (const content of this.contents.values()) {
        for (const key of keys(content)) if (stubs.has(content[key])) delete content[key];
      }
    }

    link() {
      for (const [content, key, path] of this.links) content[key] = this.made.get(path) ?? stub(path, EARLIER);
    }

    // An arrow function takes its `this` as it is made, so the objects are linked first.
    finish() {
      this.link();
      for (const [path, site, name] of this.closures) {
        const content = this.contents.get(this.made.get(path)), scope = content["^"];
        const fn = remake(site, name, scope, this.contents.get(scope));
        delete content["^"];
        this.made.set(path, fn);
        this.contents.set(fn, content);
      }
      this.link();
    }

    // A getter is whole before it is given to its object.
    fill() {
      for (const [value, content] of this.contents) if (isAccessor(value)) refill(value, content);
      for (const [value, content] of this.contents) refill(value, content);
      for (const [lock, value] of this.locks) Object[lock](value);
    }
  }

  function restore(state, saved, revised) {
    const reader = new Reader(saved, revised), root = originals.get(state), { outside = {} } = saved;
    reader.read(saved.state, "state", root);
    for (const path of keys(outside)) {
      const original = reader.originalOf(path.replace(/^<(.*)>$/s, "$1"));
      if (original) reader.read(outside[path], path, original);
    }
    reader.finish();
    if (revised) reader.dropStubs();
    const top = reader.contents.get(state);
    for (const name in root.content) {
      if (top[name] === null && saved.cleared?.includes(name)) continue;
      if (revised || (!saved.notes && typeof root.content[name] === "function")) top[name] ??= root.content[name];
    }
    // Making an empty object runs its fields' first values, which may have counted something up.
    __originals.reset();
    reader.fill();
  }

  // Fields of `state` that another process has changed, as it saved them.
  function adopt(state, fields) {
    const reader = new Reader({ notes: {} }), read = reader.read(fields, "state");
    reader.fill();
    Object.assign(state, read);
  }

  return { restore, adopt };
})();
