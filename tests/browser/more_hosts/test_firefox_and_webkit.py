"""A report and a notebook, in the engines of Firefox and Safari."""

import nbformat
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import hosts
from tests.browser.layout import FIND_FAULTS
from tests.browser.pages import ON_COMPAS, TABS
from tests.browser.steps import ANSWERING, FALSE_POSITIVES
from tests.samples.compas import compas_with_two_models


def eventually(driver, condition):
    waiting = WebDriverWait(driver, 60, 0.1, ignored_exceptions=[StaleElementReferenceException])
    return waiting.until(lambda _: condition())


def find(driver, selector, text=""):
    def matching():
        found = driver.find_elements(By.CSS_SELECTOR, selector)
        return next((each for each in found if text in each.get_property("textContent")), None)

    return eventually(driver, matching)


def in_sight(driver, element):
    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    return element


def expect_cutoff(driver, cutoff):
    table = ".fw-explorer table[aria-label*='African-American']"
    find(driver, f"{table} [data-cell=fp] b", FALSE_POSITIVES[cutoff])


def drag(driver, start, end):
    slider = in_sight(driver, find(driver, ".fw-explorer input[type=range]"))
    low, high = (float(slider.get_attribute(name)) for name in ("min", "max"))

    def from_middle(value):
        return round(((value - low) / (high - low) - 0.5) * (slider.size["width"] - 18))

    mouse = ActionChains(driver).move_to_element_with_offset(slider, from_middle(start), 0)
    mouse.click_and_hold().move_to_element_with_offset(slider, from_middle(end), 0)
    mouse.release().perform()


def test_a_report(driver, tmp_path):
    audit = compas_with_two_models()
    driver.get(audit.to_html(tmp_path / "report.html", sections=[]).as_uri())
    expect_cutoff(driver, 4)
    drag(driver, 4, 7)
    expect_cutoff(driver, 7)
    ActionChains(driver).send_keys(Keys.ARROW_LEFT * 3).perform()
    expect_cutoff(driver, 4)

    for name in ON_COMPAS:
        in_sight(driver, find(driver, "[role=tab]", TABS[name].tab)).click()
        if driver.find_elements(By.CSS_SELECTOR, ".fw-subtabs button"):
            in_sight(driver, find(driver, ".fw-subtabs button", TABS[name].title)).click()
        view = find(driver, f".fw-explorer [data-view={name}]")
        for chart in view.find_elements(By.CSS_SELECTOR, ".fw-chart"):
            eventually(driver, lambda at=chart: at.find_elements(By.CSS_SELECTOR, ".role-axis"))
        assert not driver.find_elements(By.CSS_SELECTOR, ".fw [role=alert]"), name
        assert driver.execute_script(f"return ({FIND_FAULTS})()") == [], name


def test_a_notebook(driver, tmp_path):
    cells = [ANSWERING + "audit", "fw.Disparities(audit)"]
    nbformat.write(hosts.notebook_of(cells), tmp_path / "audit.ipynb")
    with hosts.jupyter_server(tmp_path) as (address, token):
        driver.get(f"{address}/lab/tree/audit.ipynb?token={token}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        eventually(driver, lambda: driver.execute_script(f"return {kernel}?.status") == "idle")
        driver.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect_cutoff(driver, 4)
        drag(driver, 4, 7)
        expect_cutoff(driver, 7)
        find(driver, "[data-rate=fnr][aria-pressed=true]")
        in_sight(driver, find(driver, ".fw-kicker", "> 7"))
        find(driver, "[data-view=Disparities] .fw-chart svg")
        assert not driver.find_elements(By.CSS_SELECTOR, ".fw [role=alert]")
