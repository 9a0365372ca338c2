// Whether anyone can see a session's cards. One server has many clients, and a prompt does not say which
// of them sent it, so each prompt calls the roll of the viewers.

// A viewer that we know of but that stays silent this long has gone.
const PATIENCE = 3000;
// After the server restarts it knows no viewer, and each gets this long to speak up.
const MOMENT = 250;

export class Audience {
  #known = new Set();
  #rolls = new Map();
  #count = 0;
  #tell;
  #gone;

  constructor({ tell, gone }) {
    [this.#tell, this.#gone] = [tell, gone];
  }

  present({ viewer, roll, showing }) {
    this.#known.add(viewer);
    this.#rolls.get(roll)?.(viewer, showing);
  }

  sees(session) {
    const [roll, silent] = [++this.#count, new Set(this.#known)];
    const strangers = silent.size === 0;
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#rolls.delete(roll);
        for (const viewer of silent) if (this.#known.delete(viewer)) this.#gone(viewer);
        resolve(false);
      };
      const timer = setTimeout(end, strangers ? MOMENT : PATIENCE);
      this.#rolls.set(roll, (viewer, showing) => {
        silent.delete(viewer);
        if (showing) resolve(true);
        if (!strangers && silent.size === 0) end();
      });
      this.#tell({ method: "roll", roll, session });
    });
  }
}
