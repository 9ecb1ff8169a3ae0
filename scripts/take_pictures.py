"""Retake the pictures in docs/ in a real JupyterLab: `make pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from scripts.manual import pictured
from tests.browser import hosts
from tests.browser.pages import ON_COMPAS, open_view

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "docs" / "pictures"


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

        run([pictured.readme_example()])
        film_a_drag(page)
        run([pictured.COMPAS, *pictured.OTHERS.values()])
        views = {name: picture(open_view(page, name)) for name in ON_COMPAS}
        _, *outputs = page.locator(".fw").all()
        for name, output in zip(pictured.OTHERS, outputs, strict=True):
            views[name] = picture(output.locator("[data-view]").first)
        for name, image in views.items():
            folder = PICTURES / "compas" if name in ON_COMPAS else PICTURES
            image.save(folder / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
