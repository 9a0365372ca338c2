// Usage: node check.mjs SCHEMA FILE   The least that OpenUI needs to check a program.
import { readFileSync } from "node:fs";
import { createParser } from "@openuidev/lang-core";

const [schema, text] = process.argv.slice(2).map((file) => readFileSync(file, "utf8"));
const { root, meta } = createParser(JSON.parse(schema), "Surface").parse(text);
if (!root || meta.errors.length) throw new Error(JSON.stringify(meta.errors[0]));
