"""The fixture `warehouse` runs a test on every engine. One that is not installed is skipped, but never in CI."""

import os
from dataclasses import dataclass
from typing import Any

import pytest
from postgres_server import postgres_server, programs


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@dataclass
class Warehouse:
    dialect: str
    database: Any
    """What `run_checks` is given."""

    def create(self, name, query):
        self.database.execute(f"create table {name} as {query}")

    def rows(self, script):
        *settings, query = script.split(";\n")
        for setting in settings:
            self.database.execute(setting)
        return self.database.execute(query).fetchall()


@pytest.fixture
def duckdb_warehouse(db):
    return Warehouse("duckdb", db)


@pytest.fixture(scope="session")
def postgres_url():
    require(programs(), "PostgreSQL")
    with postgres_server() as (url, _):
        yield url


@pytest.fixture
def postgres_warehouse(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("drop schema public cascade; create schema public; set timezone = 'UTC'")
        yield Warehouse("postgres", connection)


@pytest.fixture(params=["duckdb", "postgres"])
def warehouse(request):
    return request.getfixturevalue(f"{request.param}_warehouse")
