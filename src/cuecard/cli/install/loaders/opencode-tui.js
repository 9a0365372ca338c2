import * as core from "@opentui/core";

export default {
  id: "cuecard",
  async setup(ctx) {
    const plugin = await load("opencode/tui.mjs");
    if (plugin) return plugin.setup(ctx, core, python);
    ctx.ui.toast.show({ message: missing("opencode"), variant: "warning", duration: 15000 });
  },
};
