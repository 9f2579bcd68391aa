"""The fixture `warehouse` runs a test on every engine. One that is not installed is skipped, but never in CI."""

import os
import shutil
from dataclasses import dataclass
from typing import Any

import pytest
from postgres_server import postgres_server, programs
from spark_session import is_installed, spark_session


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium")
    require(path, "Chromium")
    return path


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


class SparkWarehouse(Warehouse):
    def create(self, name, query):
        self.database.sql(query).createOrReplaceTempView(name)

    def rows(self, script):
        *settings, query = script.split(";\n")
        for setting in settings:
            self.database.sql(setting)
        return self.database.sql(query).collect()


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


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    require(is_installed(), "Spark, or Java,")
    with spark_session(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture
def spark_warehouse(spark):
    yield SparkWarehouse("spark", spark)
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    for name in ("t", "other"):
        spark.catalog.dropTempView(name)


# In one group, so that only one worker starts a JVM.
@pytest.fixture(params=["duckdb", "postgres", pytest.param("spark", marks=pytest.mark.xdist_group("spark"))])
def warehouse(request):
    return request.getfixturevalue(f"{request.param}_warehouse")
