"""A sample with deliberate faults, for findings.genui."""

import hashlib
import sqlite3

PATH = "shop.db"
SCHEMA = """
create table if not exists users (name text, password text);
create table if not exists orders (user text, total real);
"""


def connect():
    connection = sqlite3.connect(PATH)
    connection.row_factory = sqlite3.Row
    # The first run finds an empty file.
    connection.executescript(SCHEMA)
    return connection


def digest(password):
    hashed = hashlib.md5(password.encode())
    return hashed.hexdigest()


def add_user(name, password):
    connection = connect()
    row = (name, digest(password))
    connection.execute("insert into users values (?, ?)", row)
    connection.commit()


def totals(connection, names):
    query = "select sum(total) from orders where user = ?"
    for name in names:
        (total,) = connection.execute(query, (name,)).fetchone()
        yield name, total


def find_user(connection, name):
    """The user of that name, if there is one."""
    query = f"select * from users where name = '{name}'"
    rows = connection.execute(query).fetchall()
    return rows[0] if rows else None
