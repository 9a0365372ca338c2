// A card's `state`: written as plain data for the store, and put back after a failed event or a restart.
const __state = (() => {
  const { getPrototypeOf, keys, fromEntries } = Object;
  const isObject = value => typeof value === "object" && value !== null;

  function refill(target, content) {
    if (Array.isArray(target)) {
      target.length = 0;
      for (const item of content) target.push(item);
    } else if (target instanceof Set) {
      target.clear();
      for (const item of content) target.add(item);
    } else if (target instanceof Map) {
      target.clear();
      for (const [key, item] of content) target.set(key, item);
    } else if (target instanceof Date) {
      target.setTime(+content);
    } else if (ArrayBuffer.isView(target)) {
      target.set(content);
    } else if (!Object.isFrozen(target)) {
      for (const key of keys(target)) delete target[key];
      Object.assign(target, content);
    }
    return target;
  }

  // What JSON cannot hold becomes {$type, value}. `undo` gains each object with a copy of its content.
  function encode(value, undo, depth = 0) {
    switch (typeof value) {
      case "number": return Number.isFinite(value) ? value : { $type: "Number", value: String(value) };
      case "bigint": return { $type: "BigInt", value: String(value) };
      case "function": case "symbol": return undefined;
    }
    if (!isObject(value)) return value;
    if (depth > 64) throw new TypeError("state holds itself, or is nested past the limit of 64");
    const inner = item => typeof item === "string" ? item : encode(item, undo, depth + 1);
    if (Array.isArray(value)) {
      undo.push(value, value.slice());
      return value.map(inner);
    }
    const type = getPrototypeOf(value) === Object.prototype ? undefined : value.constructor?.name;
    if (type) {
      if (value instanceof RegExp) return { $type: "RegExp", value: [value.source, value.flags] };
      if (value instanceof Date) {
        undo.push(value, +value);
        return { $type: "Date", value: inner(+value) };
      }
      if (value instanceof Set || value instanceof Map || ArrayBuffer.isView(value)) {
        const items = [...value];
        undo.push(value, items);
        return { $type: type, value: items.map(inner) };
      }
    }
    const fields = { ...value };
    undo.push(value, { ...value });
    for (const key of keys(fields)) fields[key] = inner(fields[key]);
    return type || "$type" in fields ? { $type: type ?? "Object", value: fields } : fields;
  }

  function decode(data, findClass) {
    if (!isObject(data)) return data;
    const inner = item => decode(item, findClass);
    const fields = record => fromEntries(keys(record).map(key => [key, inner(record[key])]));
    if (Array.isArray(data)) return data.map(inner);
    if (!("$type" in data)) return fields(data);
    const { $type: name, value } = data;
    if (name === "Number" || name === "BigInt") return globalThis[name](value);
    if (name === "RegExp") return new RegExp(...value);
    let type = Object;
    try { type = findClass(name); } catch { /* A class that is out of reach leaves plain data. */ }
    if (name === "Date" || Array.isArray(value)) return new type(inner(value));
    return Object.setPrototypeOf(fields(value), type.prototype);
  }

  function rollBack(undo) {
    for (let i = 0; i < undo.length; i += 2) refill(undo[i], undo[i + 1]);
  }

  return { encode, decode, refill, rollBack, isObject };
})();
