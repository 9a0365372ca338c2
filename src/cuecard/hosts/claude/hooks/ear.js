// A clear pane over a card, which hears its keys and clicks. Claude Code runs this where it draws.

export default function Ear({ heard = 0 }, surface) {
  if (!surface.state) {
    const state = { id: Math.random(), count: 0, events: [] };
    // A post replaces the last one if that has not gone yet, so each holds all that is not known to be heard.
    const post = (event) => {
      state.events.push({ ...event, count: ++state.count, at: Date.now() });
      surface.post({ id: state.id, events: state.events });
    };
    surface.onKey(post);
    surface.onPointer(({ type, button, x, y }) => {
      const action = { "down left": "press", "move left": "drag", "move undefined": "move" }[`${type} ${button}`];
      if (action) post({ action, x, y });
    });
    surface.setState(state);
  } else surface.state.events = surface.state.events.filter(({ count }) => count > heard);
  return surface.elements.Box({});
}
