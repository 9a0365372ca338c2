// A clear pane over a card, which hears its keys and clicks. Claude Code runs this where it draws.

// In the full pane Tab goes past the ear, to another thread, and gets its time only there. So a key is held for this many
// milliseconds before it gets its own, or it would seem older than a Tab that was read just before it.
const TAB_LAG = 8;

export default function Ear({ heard = 0, hearsTab }, surface) {
  if (!surface.state) {
    const state = { id: Math.random(), count: 0, events: [], reading: false };
    // A post replaces the last one if that has not gone yet, so each holds all that is not known to be heard.
    const post = (event) => {
      state.events.push({ ...event, count: ++state.count, at: Date.now() });
      surface.post({ id: state.id, events: state.events });
    };
    surface.onKey((key) => {
      const sameRead = state.reading;
      if (!sameRead) {
        state.reading = true;
        // Claude Code hands over all the keys of one read before any promise settles.
        Promise.resolve().then(() => (state.reading = false));
        // A timer would not do: a Tab behind this key must be held up too.
        const start = performance.now();
        while (!hearsTab && performance.now() - start < TAB_LAG);
      }
      post({ ...key, sameRead });
    });
    surface.onPointer(({ type, button, x, y }) => {
      const action = { "down left": "press", "move left": "drag", "move undefined": "move" }[`${type} ${button}`];
      if (action) post({ action, x, y });
    });
    surface.setState(state);
  } else surface.state.events = surface.state.events.filter(({ count }) => count > heard);
  return surface.elements.Box({});
}
