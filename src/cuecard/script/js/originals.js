// The objects that a program makes as it starts. A restart runs it again, which makes them again.
//
// Each of these *originals* is known by the path at which it first stood. It is refilled, never replaced, so
// whatever holds it sees the saved content. One that is reached from *outside* `state` is saved if it changed.
const __originals = (() => {
  const { getPrototypeOf, getOwnPropertyDescriptors, keys, is } = Object, { isArray } = Array;
  const { contentOf, sealedAs, refill, variable, hasFields, hasSymbols, isPlain, types } = __objects, { closureOf } = __closures;
  // In values: how many are looked at after each step, and how many now and then.
  const QUICK = 20000, THOROUGH = 150000;
  // Finding what a function has captured takes as long as this many values.
  const PER_FUNCTION = 10;
  const isObject = value => typeof value === "object" && value !== null;
  const hasIdentity = value => isObject(value) || typeof value === "function" || typeof value === "symbol";
  const sizeOf = value => value instanceof Set || value instanceof Map ? value.size
    : isArray(value) || ArrayBuffer.isView(value) ? value.length : 0;

  // A typed array holds only numbers, and is quick to compare.
  const weightOf = (value, count) => ArrayBuffer.isView(value) ? count / 8 : count;

  // An original is {value, parent, key}, and its first `content` and `keys`.
  const originals = new Map();
  // Those outside `state`, by what it takes to save them. One that has `grown` may be small again.
  const small = new Set(), large = new Set(), grown = new Set();
  let root, unseen, quickLeft = QUICK, thoroughLeft = THOROUGH;

  const step = key => /^[\w$#]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  const pathOf = place => place.path ??= place.parent.isVariable ? place.parent.path.slice(4)
    : pathOf(place.parent) + step(place.key);
  const originalAt = (parent, key) => {
    const original = parent && originals.get(parent.content?.[key]);
    return original?.parent === parent && original?.key == key ? original : undefined;
  };

  // Content says nothing of a prototype, so only the journal can keep a new one.
  const { setPrototypeOf } = Object;
  Object.setPrototypeOf = (value, prototype) => {
    if (originals.has(value)) unseen ??= [pathOf(originals.get(value)), "an object whose prototype has changed"];
    return setPrototypeOf(value, prototype);
  };

  function add(value, path, isVariable) {
    if (!originals.has(value)) originals.set(value, { value, path, isVariable });
    return originals.get(value);
  }

  // Makes originals of all that `first` holds, until `left` values are seen. Gives those that it reached.
  function survey(first, left) {
    const isOutside = first !== root, reached = [first];
    let seen = 0;
    first.isOutside = isOutside;
    for (let next = 0; next < reached.length; next++) {
      const place = reached[next], { value } = place;
      if (typeof value === "symbol") continue;
      if (isOutside && seen + weightOf(value, sizeOf(value)) > left && !place.isVariable) {
        unseen ??= [pathOf(first), "very large"];
        continue;
      }
      const what = isObject(value) && !first.isPrototype && sealedAs(value);
      if (what) unseen ??= [pathOf(place), what];
      const content = place.content ??= contentOf(value), fields = place.keys = isArray(content) ? null : keys(content);
      const count = (fields ?? content).length;
      seen += weightOf(value, count);
      for (let at = ArrayBuffer.isView(value) ? count : 0; at < count; at++) {
        const key = fields ? fields[at] : at, item = content[key];
        if (typeof item === "number" || typeof item === "string" || !hasIdentity(item)) continue;
        let original = originals.get(item);
        if (original && (!isOutside || original.isOutside || original === root)) continue;
        original ??= { value: item, parent: place, key, isOutside, content: null, keys: null };
        original.isOutside = isOutside;
        originals.set(item, original);
        reached.push(original);
      }
    }
    return { reached, seen };
  }

  function watch(first) {
    if (first.isOutside) return;
    const { reached, seen } = survey(first, thoroughLeft), isSmall = seen <= quickLeft;
    if (isSmall) quickLeft -= seen;
    else thoroughLeft -= seen;
    for (const place of reached) if (place.content) (isSmall || place.isVariable ? small : large).add(place);
  }

  // A method is one of a kind, so a closure that is bound to it can name it. Older code keeps data there too.
  function watchPrototype(name, { prototype }) {
    for (const [key, { value }] of Object.entries(getOwnPropertyDescriptors(prototype))) {
      if (typeof value !== "function" || originals.has(value)) continue;
      add(value, `${name}.prototype${step(key)}`).isOutside = true;
    }
    if (keys(prototype).length) watch(Object.assign(add(prototype, `${name}.prototype`), { isPrototype: true }));
  }

  // Called once the program has run. `variables` has a [get, set] for each at its top.
  // Saved cards name originals by path, so a new way of reaching them goes after all the others.
  function begin(state, variables, isUnderstood) {
    if (!isUnderstood) unseen = ["the program", "written in a way that hides its closures"];
    survey(root = add(state, "state"), Infinity);
    for (const name of keys(variables)) {
      watch(add(variable(variables[name]), `let ${name === "state" ? "(state)" : name}`, true));
    }
    for (const [name, value] of Object.entries({ global: globalThis, ui, Math })) watch(add(value, `(${name})`));
    for (const [name, type] of types) if (!__objects.isBuiltIn(type)) {
      watch(add(type, `(${name})`));
      watchPrototype(name, type);
    }
    for (const place of originals.values()) if (typeof place.value === "function") {
      if ((thoroughLeft -= PER_FUNCTION) < 0) return unseen ??= [pathOf(place), "one of very many functions"];
      quickLeft -= PER_FUNCTION;
      const { scope, isSealed } = closureOf(place.value);
      if (isSealed) unseen ??= [pathOf(place), "a function whose variables cannot be read"];
      watch(place);
      if (scope) watch(add(scope, `${pathOf(place)}^`));
    }
  }

  function hasChanged({ value, content, keys: fields }) {
    const prototype = getPrototypeOf(value);
    if (hasSymbols(value)) return true;
    const isItsContent = isPlain(prototype) || (prototype === Array.prototype && !fields && !hasFields(value))
      || (!fields && ArrayBuffer.isView(value));
    const now = isItsContent ? value : contentOf(value);
    const named = fields && keys(now);
    let at = (fields ?? content).length;
    if (at !== (named ?? now).length) return true;
    while (at--) {
      const key = fields ? fields[at] : at;
      if (named && named[at] !== key) return true;
      if (content[key] !== now[key] && !is(content[key], now[key])) return true;
    }
    return false;
  }

  // Gives each original outside `state` its first content.
  function reset() {
    for (const place of [...small, ...large, ...grown]) if (hasChanged(place)) refill(place.value, place.content);
  }

  return {
    begin, hasChanged, reset, originalAt, pathOf, step, isObject, sizeOf,
    originals, small, large, grown, QUICK, THOROUGH,
    // The path and kind of an original in which a change would not be seen.
    unseen: () => unseen,
  };
})();
