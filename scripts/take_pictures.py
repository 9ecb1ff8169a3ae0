"""Retake the pictures in docs/ in a real JupyterLab: `make pictures`."""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from tests.browser import hosts
from tests.browser.pages import ON_COMPAS, open_view

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "docs" / "pictures"
CELLS = [
    "from tests.samples.compas import compas_with_two_models, fw\ncompas_with_two_models()",
    "fw.Simulator()",
    "from tests.samples.over_time import monitored, year_of_loans\n"
    "fw.Trend(monitored(year_of_loans(), groups=['A', 'B']))",
    "fw.DecisionCurve(fw.Audit(fw.datasets.german_credit(), score='default_probability', "
    "outcome='default', group='age', bins={'age': [25]}, favorable=False, cutoff=0.3))",
    "from tests.samples.amounts import patients, priced_loans\n"
    "fw.Amounts(fw.Audit(priced_loans(), amount='rate', group='race', favorable=False))",
    "fw.Amounts(fw.Audit(patients(), score='score', amount=['illnesses', 'cost'], group='group', "
    "cutoff=7000, favorable=True))",
    "from tests.samples.funnels import hiring\n"
    "fw.Funnel(hiring(labels={'decision': 'hired', 'people': 'applicants'}))",
]


def picture(element: Locator) -> Image.Image:
    element.page.mouse.move(0, 0)
    element.page.wait_for_timeout(600)
    return Image.open(io.BytesIO(element.screenshot())).convert("RGB")


def film_a_drag(page: Page) -> None:
    explorer, slider = page.locator(".fw").first, page.get_by_role("slider", name="Cutoff")
    height = picture(explorer).height  # A film's frames are all of one size.
    frames = []
    for cutoff in (4, 5, 6, 7, 6, 5, 4, 3, 2, 3):
        slider.fill(str(cutoff))
        slider.blur()
        frame = picture(explorer)
        # The default palette would merge the smaller groups' colours.
        frames.append(
            frame.crop((0, 0, frame.width, height)).quantize(255, Image.Quantize.MAXCOVERAGE)
        )
    pauses = [2000, 450, 450, 1400, 450, 450, 450, 450, 1000, 450]
    frames[0].save(PICTURES / "explorer.gif", append_images=frames[1:], duration=pauses, loop=0)


def main() -> None:
    (PICTURES / "compas").mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        hosts.jupyter(Path(folder)) as open_notebook,
        sync_playwright() as playwright,
    ):
        page = hosts.launch_chromium(playwright).new_page(viewport={"width": 1130, "height": 2000})

        def run(cells: list[str]) -> None:
            notebook = open_notebook(page, cells)
            notebook.command("application:toggle-left-area")
            notebook.python(f"import sys; sys.path.append({str(ROOT)!r})")
            notebook.run_all()

        readme = (ROOT / "README.md").read_text("utf-8")
        run(re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[:1])
        film_a_drag(page)
        run(CELLS)
        views = {name: picture(open_view(page, name)) for name in ON_COMPAS}
        for name in ("Simulator", "Funnel", "Trend", "DecisionCurve"):
            views[name] = picture(page.locator(f"[data-view={name}]"))
        for place, name in enumerate(["Amounts", "AmountsByScore"]):
            views[name] = picture(page.locator("[data-view=Amounts]").nth(place))
        for name, image in views.items():
            folder = PICTURES / "compas" if name in ON_COMPAS else PICTURES
            image.save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
