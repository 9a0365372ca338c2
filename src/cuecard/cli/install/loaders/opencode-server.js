export default {
  id: "cuecard",
  setup: async (ctx) => (await load("opencode/server.mjs"))?.setup(ctx, python),
};
