import driver
import hosting
from audit import Audit

NARROW = {"viewport": driver.PHONE["viewport"]}


def test_page_has_no_fault(page_name, visit, axe, site, address):
    opened = visit(page_name, NARROW)
    if page_name == driver.CHECKER:
        opened.page.fill("#checker-text", "an earlier text")
        opened.page.get_by_text("Check this one").first.click()
        driver.check_in(opened.page, "(a+b)^2 = a^2 + 2ab + b^2 \\\\\n = a^2 + b^2 \\\\\n = a/bc")
    if page_name == "search.html":
        opened.page.fill("#search-page input", "RobustScaler variance")
        opened.page.wait_for_selector("#search-hits mark")
    audit = Audit(opened, axe)
    audit.look_at_folded()
    if page_name != driver.CHECKER:
        assert not [response.url for response in opened.responses if "/python/" in response.url]
        assert opened.bytes_loaded() < 3_000_000
    audit.look_at_unfolded(site, address)
    assert not audit.faults(), "\n".join(audit.faults())


FAULTY_PAGE = r"""<!doctype html><html lang="en" data-theme="light"><title>Faults</title>
<script>
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => (document.documentElement.dataset.theme = dark.matches ? "dark" : "light");
  missing();
</script>
<style>[data-theme=dark] p { color: #eee }
@media (pointer: coarse) { #by-touch { color: #eee } }
@media (min-width: 1000px) { #when-wide { background: #111 } }</style>
<div>Legible</div><div id="by-touch">Pale on a phone</div><div id="when-wide">Dark on a desk</div>
<p style="width: 2000px">Unset $x^2$ <a href="#nowhere">anchor</a>
<mjx-container><span data-mjx-error="Missing brace"></span></mjx-container>
<div class="math" style="width: 9px; overflow: hidden"><mjx-container>wide</mjx-container></div>
<article><pre style="width: 9px; overflow: auto">wide</pre></article>
<img src="absent.png"><img alt="" src="OTHER_HOST">"""


def test_the_audit_finds_each_kind_of_fault(visit, axe, tmp_path):
    with hosting.serve(tmp_path) as host, hosting.serve(tmp_path) as other:
        (tmp_path / "faulty.html").write_text(FAULTY_PAGE.replace("OTHER_HOST", other.address))
        audit = Audit(visit(host.address + "faulty.html", NARROW), axe)
        audit.look_at_folded()
        audit.look_at_unfolded(tmp_path, host.address)
    faults = audit.faults()
    kinds = ["sideways scroll", "raw formula", "broken formula", "dead link", "script error"]
    kinds += ["outside request", "missing file", "light: image-alt", "dark: color-contrast"]
    kinds += ["cut off", "scrolls unannounced"]
    assert [kind for kind in kinds if not any(f.startswith(kind) for f in faults)] == []
    phone, desktop = (fault for fault in faults if fault.startswith("light: color-contrast"))
    assert "by-touch" in phone and phone.endswith("(at 390 px)")
    assert "when-wide" in desktop and desktop.endswith("(at 1280 px)")


def test_the_menu_opens_on_a_phone(visit):
    page = visit("chapters/intro.html", driver.PHONE).page
    page.locator(".primary-toggle:visible").tap()
    page.locator("dialog[open] a[href='02-z-score.html']").tap()
    page.wait_for_url("**/02-z-score.html")
    assert "z-score" in page.title()


def test_maths_is_typeset_from_a_file(visit, site):
    opened = visit((site / "chapters/04-gaussian-integral.html").as_uri())
    formulas = opened.page.locator(".math").count()
    assert opened.page.locator(".math:has(mjx-container)").count() == formulas > 0
    assert opened.faults == []
