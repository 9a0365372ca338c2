// Any object as a flat copy of its content, private fields included, and how to make and fill another.
const __objects = (() => {
  const { getPrototypeOf, getOwnPropertyDescriptor, keys } = Object, { isArray } = Array;
  const BASES = [Array, Set, Map, Date, RegExp, Error];
  const BUILT_IN = [
    ...BASES, Object, TypeError, RangeError, SyntaxError, ReferenceError, Int8Array, Uint8Array, Uint8ClampedArray,
    Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array,
  ];
  const NONE = {};
  // Only a class's own code reaches its private fields, so each class hands over a [get, set] for them.
  const declared = new Map(), ownHidden = new Map(), types = new Map(), names = new Map();
  let isLoaded = false, hasAccessors = false;

  // What a constructor is given while it only makes an empty object: it can be taken apart in any way.
  const anything = new Proxy(() => {}, {
    get: (_, key) => key === Symbol.iterator ? function* () { yield anything; yield anything; }
      : key === Symbol.toPrimitive ? () => 0 : anything,
    apply: () => anything,
  });

  globalThis.__class = (type, hidden, statics, methods) => {
    if (isLoaded) return;
    const base = declared.get(getPrototypeOf(type.prototype));
    const all = { ...base?.hidden };
    for (let name of keys(hidden)) {
      const access = hidden[name];
      while (name in all) name += "'";
      all[name] = access;
    }
    declared.set(type.prototype, { type, hidden: all, methods: [...base?.methods ?? [], ...methods] });
    ownHidden.set(type, statics);
  };
  __class.isBlank = false;

  // A class that is declared after this would be unknown to a restart.
  function loaded(functions, accessors) {
    [isLoaded, hasAccessors] = [true, accessors];
    for (const type of [...BUILT_IN, ...functions, ...[...declared.values()].map(one => one.type)]) {
      let name = String(type.name) || "class";
      if (!type.prototype || names.has(type.prototype)) continue;
      while (types.has(name)) name += "'";
      types.set(name, type);
      names.set(type.prototype, name);
    }
  }

  // A variable, as an object whose one field is its value.
  function variable(access) {
    const box = {};
    ownHidden.set(box, { value: access });
    return box;
  }

  const hiddenOf = value => ownHidden.get(value) ?? declared.get(getPrototypeOf(value))?.hidden ?? NONE;
  const isAccessor = (value, key) => hasAccessors && !("value" in (getOwnPropertyDescriptor(value, key) ?? { value }));
  const methodsOf = value => declared.get(getPrototypeOf(value))?.methods ?? [];

  function itemsOf(value) {
    if (isArray(value)) return [...value];
    if (value instanceof Set || (ArrayBuffer.isView(value) && value.length >= 0)) return [...value];
    if (value instanceof Map) return [...value].flat();
    if (value instanceof Date) return [+value];
    if (value instanceof RegExp) return [value.source, value.flags, value.lastIndex];
  }

  // A list for the built-in collections, and else a record. Its getters are not run.
  function contentOf(value) {
    const prototype = getPrototypeOf(value);
    if (prototype === Array.prototype) return value.slice();
    if (prototype === Object.prototype && !hasAccessors && !ownHidden.has(value)) return { ...value };
    const items = prototype === Object.prototype ? undefined : itemsOf(value);
    if (items && !declared.has(prototype)) return items;
    const content = { __proto__: null }, hidden = hiddenOf(value);
    for (const key of keys(value)) if (!isAccessor(value, key) && !(isArray(value) && key in items)) content[key] = value[key];
    for (const key of keys(hidden)) content[key] = hidden[key][0](value);
    for (const key of methodsOf(value)) delete content[key];
    if (value instanceof Error) content.message = value.message;
    if (items) content["#"] = items;
    return content;
  }

  function refillItems(target, items) {
    if (isArray(target)) {
      target.length = 0;
      items.forEach((item, at) => target[at] = item);
      target.length = items.length;
    } else if (target instanceof Set) {
      Set.prototype.clear.call(target);
      for (const item of items) Set.prototype.add.call(target, item);
    } else if (target instanceof Map) {
      Map.prototype.clear.call(target);
      for (let at = 0; at < items.length; at += 2) Map.prototype.set.call(target, items[at], items[at + 1]);
    } else if (target instanceof Date) {
      target.setTime(items[0]);
    } else if (target instanceof RegExp) {
      target.lastIndex = items[2] ?? 0;
    } else {
      target.set(items);
    }
  }

  function refill(target, content) {
    const isFrozen = Object.isFrozen(target);
    if (isArray(content)) return isFrozen && isArray(target) || refillItems(target, content);
    const hidden = hiddenOf(target), methods = methodsOf(target);
    const stays = key => isFrozen || methods.includes(key) || isAccessor(target, key);
    for (const key of keys(target)) if (!stays(key)) Reflect.deleteProperty(target, key);
    for (const key of keys(content)) {
      const value = content[key];
      if (hidden !== NONE && Object.hasOwn(hidden, key)) {
        if (!Object.is(hidden[key][0](target), value)) hidden[key][1](target, value);
      } else if (key === "#" && itemsOf(target)) {
        refillItems(target, value);
      } else if (!stays(key)) {
        Reflect.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
      }
    }
  }

  // An object of this type, to be refilled. The body of its constructor does not run.
  function blank(type, items) {
    if (type.BYTES_PER_ELEMENT) return Reflect.construct(type, [items.length]);
    const { hidden = NONE, methods = [] } = declared.get(type.prototype) ?? {};
    const base = BASES.find(one => type === one || type.prototype instanceof one) ?? Object;
    if (!methods.length && !keys(hidden).length) {
      return Reflect.construct(base, base === RegExp ? items.slice(0, 2) : [], type);
    }
    __class.isBlank = true;
    try {
      return new type(...base === Object ? Array(8).fill(anything) : []);
    } finally {
      __class.isBlank = false;
    }
  }

  return { loaded, variable, contentOf, refill, blank, isAccessor, types, names };
})();
