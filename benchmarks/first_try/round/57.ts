const ROLES = ["viewer", "editor", "admin"], RESOURCES = ["posts", "users"], VERBS = ["read", "write", "delete"]
state.policy = {
  viewer: {posts: ["read"], users: []},
  editor: {posts: ["read", "write"], users: ["read"]},
  admin: {posts: [...VERBS], users: [...VERBS]},
}
ui.css(".matrix{display:grid;grid-template-columns:repeat(4,1fr);gap:4px}")

ui.mount({
  describe: () => col([
    RESOURCES.map(res => section([
      el("div", ROLES.flatMap(role => [
        text(span(role, "strong")),
        ...VERBS.map(v => checkbox(`${role}:${res}:${v}`, v, state.policy[role][res].includes(v))),
      ]), {class: "matrix"}),
    ], {head: res})),
    button("send", {text: "Send policy", variant: "primary"}),
  ], {gap: "sm"}),
  onEvent(ev) {
    if (ev.type !== "action") return
    if (ev.key === "send") return ui.post("Use this policy:\n```json\n" + JSON.stringify(state.policy, null, 2) + "\n```")
    const [role, res, verb] = ev.key.split(":")
    if (!verb) return
    const held = state.policy[role][res]
    state.policy[role][res] = VERBS.filter(v => v === verb ? ev.checked : held.includes(v))
  },
})
