// omp points these names at its own copies only where an entry spells them out.
const modules = {
  tui: () => import("@oh-my-pi/pi-tui"),
  jsx: () => import("@oh-my-pi/pi-tui/jsx-runtime"),
  host: () => import("@oh-my-pi/pi-tui/host"),
  blobs: () => import("@oh-my-pi/pi-tui/native/blobs"),
};

export default async function (pi) {
  const extension = await load("extension/index.mjs");
  if (extension) return extension.cuecard({ command: [python, "-P", "-m", "cuecard"], modules })(pi);
  pi.on("session_start", (_event, ctx) => ctx.ui.notify(missing(pi.zod ? "omp" : "pi"), "warning"));
}
