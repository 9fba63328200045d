from pathlib import Path
from urllib.parse import urlsplit

import driver
import hosting
import pytest

from scalebook.site.browser import npm

AXE = "axe-core@4.14.1"


def pytest_addoption(parser):
    parser.addoption("--site", type=Path, default=driver.SITE, help="the built site to test")


def pytest_generate_tests(metafunc):
    if "page_name" in metafunc.fixturenames:
        site = metafunc.config.getoption("site")
        chapters = [f"chapters/{path.name}" for path in sorted(site.glob("chapters/*.html"))]
        one_of_a_kind = ["chapters/checked/06-variance.html"]
        metafunc.parametrize("page_name", [*chapters, *one_of_a_kind, "search.html"])


@pytest.fixture(scope="session")
def site(pytestconfig):
    folder = pytestconfig.getoption("site").resolve()
    if not (folder / "index.html").exists():
        pytest.exit(f"There is no site in {folder}. Run `make book` first.", returncode=1)
    return folder


@pytest.fixture(scope="session")
def address(site):
    with hosting.serve(site) as served:
        yield served.address


@pytest.fixture
def host(site):
    """A host for one test, which may make it fail."""
    with hosting.serve(site) as served:
        yield served


@pytest.fixture
def without_python(host):
    """The address of a site whose Python never arrives, which also saves starting it."""
    host.faults["checker-worker.js"] = hosting.Fault.SILENCE
    return host.address


@pytest.fixture(scope="session")
def browser():
    with driver.chromium() as running:
        yield running


@pytest.fixture
def visit(browser, address):
    """Opens a page of the site, or a whole address."""
    visits = []

    def open_page(page, device=driver.DESKTOP, **options):
        whole = page if urlsplit(page).scheme else address + page
        visits.append(driver.Visit(browser, whole, **device, **options))
        return visits[-1]

    yield open_page
    for opened in visits:
        opened.context.close()


@pytest.fixture(scope="module")
def shared_visit(request, browser, site):
    """The checker, on the module's `DEVICE`. It gets no stored reports, so Python gives each."""
    with hosting.serve(site) as host:
        host.faults["checker-reports.json"] = hosting.Fault.CUT
        opened = driver.Visit(browser, host.address + driver.CHECKER, **request.module.DEVICE)
        yield opened
        opened.context.close()


@pytest.fixture
def page(shared_visit):
    """One checker page for a module's tests, since starting Python takes seconds."""
    shared_visit.faults.clear()
    yield shared_visit.page
    assert shared_visit.faults == []


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    npm.fetch(AXE, ["axe.min.js"], folder)
    return folder / "axe.min.js"
