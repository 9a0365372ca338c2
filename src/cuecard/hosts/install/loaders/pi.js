export default async function (pi) {
  const extension = await load("extension/index.mjs");
  if (extension) return extension.cuecard({ command: [python, "-P", "-m", "cuecard"] })(pi);
  pi.on("session_start", (_event, ctx) => ctx.ui.notify(missing(pi.zod ? "omp" : "pi"), "warning"));
}
