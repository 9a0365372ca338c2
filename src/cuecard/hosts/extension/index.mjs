// The entry of Cuecard's extension for pi and omp.

// omp points these names at its own copies only where an entry spells them out.
const hostModules = {
  tui: () => import("@oh-my-pi/pi-tui"),
  jsx: () => import("@oh-my-pi/pi-tui/jsx-runtime"),
  host: () => import("@oh-my-pi/pi-tui/host"),
  blobs: () => import("@oh-my-pi/pi-tui/native/blobs"),
};

// omp inspects every file that an entry names, at each start. It cannot follow a computed name.
const implementation = new URL("extension.mjs", import.meta.url).href;

/** An extension that starts Cuecard with the words in `command`. Another entry brings its own `modules`. */
export function cuecard({ command, modules = hostModules } = {}) {
  return async (pi) => {
    const { Extension } = await import(implementation);
    new Extension(pi, { command, hostModules: modules });
  };
}

export default cuecard();
