"""Programs that the tests of several hosts show."""

APPROVALS = """\
root = Surface([counts, actions])
$done = 0
counts = Metrics([Metric("Approved", $done + " of 4")])
actions = Actions([next, apply])
next = Button("Approve next", set($done, $done + 1), "primary")
apply = Button("Apply", reply("Apply " + $done + " changes"))
"""
YES = 'root = Surface([Text("Ship it?"), Button("Yes, ship")])'
NOTICE = 'root = Surface([Text("All tests pass")])'
