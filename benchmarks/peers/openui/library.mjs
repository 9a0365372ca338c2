// An OpenUI library for a table of signatures in Cuecard's layout, and the calls that OpenUI's renderers make.
import { readFileSync } from "node:fs";
import { createLibrary, createStore, defineComponent, evaluateRoot } from "@openuidev/lang-core";
import { z } from "zod";

export function load(path, root) {
  const signatures = JSON.parse(readFileSync(path, "utf8"));
  const made = {};
  const object = (entries) =>
    z.object(Object.fromEntries(entries.map(([name, type, must]) => [name, must ? schema(type) : schema(type).optional()])));
  const schema = (type) => {
    if (typeof type === "string") return z[type]();
    if (type.enum) return z.enum(type.enum);
    if (type.list) return z.array(schema(type.list));
    if (type.union) return z.union(type.union.map(schema));
    if (type.object) return object(Object.entries(type.object).map(([n, t]) => [n.replace("?", ""), t, !n.endsWith("?")]));
    const options = [type.component].flat().map((name) => z.lazy(() => made[name].ref));
    return options.length === 1 ? options[0] : z.union(options);
  };
  for (const [name, params] of Object.entries(signatures)) {
    const props = object(params.map((param) => [param.name, param.type, param.required]));
    made[name] = defineComponent({ name, description: "", props, component: null });
  }
  const library = createLibrary({ components: Object.values(made), root });
  const store = createStore();
  const context = { ctx: { getState: (name) => store.get(name), resolveRef: () => undefined }, library, store };
  return { schema: library.toJSONSchema(), store, evaluate: (result) => evaluateRoot(result, context) };
}
