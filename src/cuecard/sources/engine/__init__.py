"""DuckDB and the spreadsheet reader, in a child process with limits: either could hang or crash on bad input.

`client` is the host's end and `worker` the child's. `fence` says what a query may be.
"""
