"""Two learners under a real JupyterHub, with the shipped config."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import nbformat
import psutil
import pytest

from tests.support import require

require("playwright", "uv sync --group browser")

from playwright.sync_api import expect, sync_playwright

from bethemodel.slides.build import find_chromium
from tests.browser.lab import Lab, send, type_into
from tests.lab_server import START
from tests.support import HELLO, until

pytestmark = pytest.mark.browser

SHIPPED = Path(__file__).parents[2] / "hub" / "jupyterhub_config.py"
LEARNERS = ("learner1", "learner2")
CELL = """import json, pathlib
pathlib.Path("desk.json").write_text(json.dumps([desk.base_url, desk.api_key, desk.page_url]))
got = client.chat.completions.create(model="human", messages=[{"role": "user", "content": "Who is there?"}])
print("GOT", got.choices[0].message.content)"""

# A test cannot make accounts, so any password will do, and each learner gets a home but not a user id of their own.
FOR_A_TEST = """
exec(open({shipped!r}).read())
c.JupyterHub.authenticator_class = "dummy"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r} + "/{{username}}"
c.Spawner.notebook_dir = {homes!r} + "/{{username}}/bethemodel-lessons"
c.Spawner.env_keep = ["PYTHONPATH"]
c.JupyterHub.hub_port = {hub}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{api}"
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def status(url, **options):
    try:
        return httpx2.request("POST" if options else "GET", url, trust_env=False, timeout=30, **options).status_code
    except httpx2.TransportError:
        return None


@pytest.fixture
def hub(tmp_path, missing):
    if not (shutil.which("configurable-http-proxy") and find_chromium() and os.name == "posix"):
        missing("This needs Chromium, and configurable-http-proxy from npm, on PATH.")
    for name in LEARNERS:
        cells = [nbformat.v4.new_code_cell(code) for code in (START, CELL)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        (folder := tmp_path / name / "bethemodel-lessons").mkdir(parents=True)
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "mine.ipynb")
    settings = FOR_A_TEST.format(shipped=str(SHIPPED), homes=str(tmp_path), hub=free_port(), api=free_port())
    (tmp_path / "config.py").write_text(settings, encoding="utf-8")
    url = f"http://127.0.0.1:{free_port()}"
    variables = os.environ | {"BETHEMODEL_HUB_URL": url, "BETHEMODEL_LEARNERS": ",".join(LEARNERS)}
    process = subprocess.Popen([sys.executable, "-m", "jupyterhub", "-f", "config.py"], cwd=tmp_path, env=variables)
    try:
        until(lambda: process.poll() is not None or status(f"{url}/hub/health") == 200, 120)
        assert process.poll() is None
        yield url
    finally:
        children = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.terminate()
        for straggler in psutil.wait_procs(children, 20)[1]:
            straggler.kill()
        process.wait(30)


@pytest.mark.timeout(400)
def test_two_learners_answer_blocking_cells_and_cannot_use_each_others_desks(hub, tmp_path):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser, labs = playwright.chromium.launch(executable_path=find_chromium()), []
        for name in LEARNERS:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.route(re.compile(rf"^(?!{re.escape(hub)}/)http"), lambda route: route.abort())  # kernels' ports
            page.goto(f"{hub}/hub/login?next=/hub/user-redirect/lab/tree/mine.ipynb")
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password").press("Enter")
            labs.append(Lab(page, None))
        for lab in labs:
            lab.page.wait_for_url("**/user/*/lab/**", timeout=180_000)
            lab.wait_until_idle()
            lab.run_all()
            expect(lab.desk.get_by_label("Reply")).to_be_visible()

        folders = [tmp_path / name / "bethemodel-lessons" for name in LEARNERS]
        assert all((folder / "01_hello.ipynb").exists() for folder in folders)
        desks = [json.loads((folder / "desk.json").read_bytes()) for folder in folders]
        for (url, key, page_url), (other_url, other_key, other_page_url) in (desks, desks[::-1]):
            assert (url != other_url, key != other_key) == (True, True)
            body = {"model": "m", "messages": HELLO}
            assert status(f"{url}/chat/completions", json=body, headers={"x-api-key": other_key}) == 401
            for offered, expected in ((page_url, 200), (other_page_url, 403)):
                message = {"token": offered.rpartition("=")[2], "action": "open"}
                assert status(url.replace("/v1", "/desk/act"), json=message) == expected

        for lab, name in zip(labs, LEARNERS, strict=True):
            type_into(lab.desk.get_by_label("Reply"), f"It is {name}")
            lab.page.reload()
            expect(lab.desk.get_by_label("Reply")).to_have_value(f"It is {name}")
            send(lab.desk)
            expect(lab.output("Who is there?")).to_contain_text(f"GOT It is {name}")
