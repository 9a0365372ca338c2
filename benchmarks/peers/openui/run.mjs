// Usage: node run.mjs stream|change|schema SIGNATURES ROOT RUNS FILE...
// Prints CPU milliseconds, or the JSON Schema that check.mjs takes.
import { readFileSync } from "node:fs";
import { createParser, createStreamingParser } from "@openuidev/lang-core";
import { load } from "./library.mjs";

const [mode, signatures, root, runs, ...files] = process.argv.slice(2);
const { schema, store, evaluate } = load(signatures, root);
const texts = files.map((file) => readFileSync(file, "utf8"));

function sound(result) {
  if (!evaluate(result) || result.meta.errors.length) throw new Error(JSON.stringify(result.meta.errors[0]));
  return result;
}

function median(job) {
  const times = [];
  for (let run = 0; run <= Number(runs); run++) {
    const start = process.cpuUsage();
    job();
    const used = process.cpuUsage(start);
    times.push((used.user + used.system) / 1000);
  }
  // The first run warms the compiler.
  return times.slice(1).sort((a, b) => a - b)[Math.floor(runs / 2)];
}

if (mode === "schema") {
  console.log(JSON.stringify(schema));
} else if (mode === "change") {
  const result = sound(createParser(schema, root).parse(texts[0]));
  store.set("$other", 0);
  const changes = 5000;
  const total = median(() => {
    for (let value = 1; value <= changes; value++) {
      store.set("$n", value);
      evaluate(result);
    }
  });
  console.log(total / changes);
} else {
  const programs = texts.map((text) => text.match(/.{1,4}/gsu));
  const total = median(() => {
    for (const chunks of programs) {
      const parser = createStreamingParser(schema, root);
      for (const chunk of chunks) evaluate(parser.push(chunk));
      sound(parser.push("", true));
    }
  });
  console.log(total);
}
