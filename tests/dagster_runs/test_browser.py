"""Dagster's own UI, in a real browser."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import dagster as dg
import pandas as pd
import pytest
from pipelines import backfill, definitions, launch, on_x, partitioned
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = "<img src=planted> **bold** [link](planted)"
SITES = dg.StaticPartitionsDefinition(["bad", "good", "unchecked"])
PATIENCE_SECONDS = 90
SETTINGS = """\
telemetry: {enabled: false}
# The default queues runs for a daemon.
run_coordinator: {module: dagster.core.run_coordinator, class: DefaultRunCoordinator}
"""


@dg.asset
def notes() -> pd.DataFrame:
    return pd.DataFrame({"x": ["plain", MARKUP]})


def pipeline(database):
    config = on_x(notes="accepted_values: {values: [plain, '<b>planted</b> *new*']}, not_null", sites="not_null")
    defs = definitions(database, [notes, partitioned("sites", SITES, {"bad": [None]})], config)
    return dg.Definitions.merge(defs, dg.Definitions(executor=dg.in_process_executor))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)


@pytest.fixture
def address(database, instance, tmp_path, write):
    """That of a web server, on an instance in which the checks have run."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    write(SETTINGS, "dagster.yaml")
    code = write(f"from test_browser import pipeline\ndefs = pipeline({str(database)!r})", "shop.py")
    command = [Path(sys.executable).with_name("dagster-webserver"), "-h", "127.0.0.1", "-p", str(port)]
    environment = os.environ | {"DAGSTER_HOME": str(tmp_path)}

    def is_listening():
        assert server.poll() is None, "the web server has exited"
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*command, "-f", code, "-d", Path(__file__).parent], env=environment) as server:
        try:
            defs = pipeline(database)
            launch(defs, dg.AssetSelection.assets("notes"), instance=instance)
            launch(defs, dg.AssetSelection.assets("sites"), instance=instance, tags=backfill("bad", "good"))
            wait_until(is_listening)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def page(chromium, address):
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=OFFLINE) as browser:
        page = browser.new_page(base_url=address, viewport={"width": 1500, "height": 1100})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(lambda url: not url.startswith(f"{address}/"), lambda route: route.abort())
        page.add_locator_handler(page.get_by_role("button", name="Skip", exact=True), lambda button: button.click())
        yield page


def test_a_failure_the_partitions_and_the_rerun_of_one_check(page, instance):
    """One test, because the server takes longer to start than all of this."""
    page.goto("/assets/notes?view=checks")
    expect(page.get_by_role("cell", name=MARKUP, exact=True)).to_be_visible()
    paragraphs = page.get_by_role("paragraph")
    expect(paragraphs.filter(has_text="x is one of [plain, <b>planted</b> *new*]")).to_be_visible()
    expect(paragraphs.filter(has_text="x is not one of [plain, <b>planted</b> *new*] in 1 of 2 rows")).to_be_visible()
    expect(page.locator("[src=planted], [href$=planted], b:text-is('planted')")).to_have_count(0)

    earlier = set(instance.get_run_ids())
    page.get_by_role("button", name="execute Execute", exact=True).click()
    wait_until(lambda: set(instance.get_run_ids()) - earlier)
    (rerun,) = set(instance.get_run_ids()) - earlier

    page.goto("/assets/sites?view=checks")
    expect(page.get_by_role("tab", name="Partitions")).to_have_count(2)
    page.get_by_role("tab", name="Partitions").last.click()
    for status in ("Failed (1)", "Passed (1)", "Missing (1)", "Skipped (0)"):
        expect(page.get_by_text(status, exact=True)).to_be_visible()
    for partition, message in {"bad": "x is NULL in 1 of 1 row", "good": "x has a value in 1 row"}.items():
        page.get_by_title(partition, exact=True).last.click()
        expect(page.get_by_role("cell", name=message)).to_be_visible()

    wait_until(lambda: instance.get_run_by_id(rerun).is_finished)
    wanted = {dg.DagsterEventType.ASSET_CHECK_EVALUATION, dg.DagsterEventType.ASSET_MATERIALIZATION}
    (result,) = (entry.dagster_event.event_specific_data for entry in instance.all_logs(rerun, wanted))
    assert (result.check_name, result.passed) == ("x_accepted_values", False)
