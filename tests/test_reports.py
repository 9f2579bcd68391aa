from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from dq_checks.cli import app

MARKUP = "<img src=x onerror=document.title='ran'>"


@pytest.fixture
def check(tmp_path, write):
    write(f"id,status,email\n1,new,planted\n2,{MARKUP}\x1b,planted\n", "orders.csv")
    many = "".join(f"    - accepted_range: {{max_value: 9, name: many_{n}}}\n" for n in range(4997))
    text = "assets:\n- name: orders\n  columns:\n  - name: id\n    checks:\n{}  - {{name: status, checks: [{{accepted_values: {{values: [new]}}}}]}}\n"
    text += "  - {{name: email, checks: [{{unique: {{severity: warn}}}}]}}\n  - {{name: gone, checks: [not_null]}}\n"

    def run(*arguments, large=False):
        config = write(text.format(many if large else "    - unique\n"))
        return CliRunner().invoke(app, ["check", str(config), "--database", str(tmp_path / "orders.csv"), *arguments])

    return run


def test_junit(check):
    root = ElementTree.fromstring(check("--format", "junit").stdout)
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert MARKUP in root.find(".//failure").text


def test_the_page_in_a_browser_with_5000_checks(chromium, check, tmp_path):
    file = tmp_path / "report.html"
    assert check("--html", str(file), "--format", "json", large=True).exit_code == 1
    assert "planted" not in file.read_text("utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        expect(page.locator("h1")).to_have_text("2 of 5,000 checks need attention")
        expect(page.locator("details").first.locator("td").first).to_contain_text(MARKUP)
        page.get_by_label("Filter").fill("many_4996")
        expect(page.locator("[data-find]:not([hidden])")).to_have_count(1)
        page.get_by_label("Filter").fill("")
        page.get_by_role("button", name="warned").click()
        expect(page.locator("[data-find]:not([hidden])")).to_contain_text(["email_unique"])
        assert (requests, page.title() == "ran") == ([file.as_uri()], False)
