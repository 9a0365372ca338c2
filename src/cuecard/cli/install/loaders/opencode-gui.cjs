// The desktop app evaluates this file as text and lets it read no other, so the plugin's server half,
// which supplied this text, is asked for the rest.
const { Plugin } = require("@opencode/plugin/gui");
const { getOwner, runWithOwner } = require("solid-js");

const open = { type: "object" };
const SOURCE = { id: "cuecard.gui", methods: { source: { input: open, output: open } }, events: {} };

module.exports = Plugin.define({
  setup(ctx) {
    const owner = getOwner();
    const start = ({ code }) => ctx.signal.aborted || runWithOwner(owner, () => Function("require", "ctx", code)(require, ctx));
    ctx.client.rpc(SOURCE).source({}).then(start, (error) => console.warn("Cuecard is off:", error));
  },
});
