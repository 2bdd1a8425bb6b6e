"""Does a slow laptop always get the notebook and the desk side by side?

    python -m tests.bench.cold_opens [OPENS]

Each open has a new browser profile, workspace and kernel, and Chromium's processor is slowed sixfold.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from bethemodel.slides.build import find_chromium
from tests.browser.lab import Lab
from tests.lab_server import LabServer

SLOWDOWN = 6
TIMEOUT_MS = 180_000


def opens_side_by_side(browser, server):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(TIMEOUT_MS)
        lab = Lab(context.new_page(), server)
        context.new_cdp_session(lab.page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        try:
            lab.open("01_hello.ipynb")
            lab.run("bethemodel.start")
            expect(lab.desk.get_by_text("You are the model")).to_be_visible(timeout=TIMEOUT_MS)
            lab.assert_side_by_side()
        except AssertionError as error:
            print(str(error).splitlines()[0], flush=True)
            return False
        finally:
            server.stop_kernels()
    return True


def main(opens=30):
    with tempfile.TemporaryDirectory() as folder, LabServer(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        good = sum(opens_side_by_side(browser, server) for _ in range(opens))
    print(f"{good} of {opens} opens were side by side.")
    return good == opens


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
