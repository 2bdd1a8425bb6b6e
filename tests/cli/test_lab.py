import httpx2
from click.testing import CliRunner

from bethemodel.cli import commands
from tests.lab_server import LabServer


def test_the_launcher_prints_the_address_of_lesson_1_and_passes_flags_on(tmp_path):
    with LabServer(tmp_path, "--ServerApp.base_url=/class/") as server:
        assert server.path == "/class/lab/tree/01_hello.ipynb"
        url = f"{server.origin}/class/api/contents?token={server.token}"
        listed = httpx2.get(url, trust_env=False, timeout=60).json()["content"]
    assert {"01_hello.ipynb", "playground.ipynb"} <= {entry["name"] for entry in listed}


def test_a_folder_that_cannot_be_made_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    result = CliRunner().invoke(commands, ["lab", "--dir", str(tmp_path / "file" / "below")])
    assert result.exit_code == 1
    assert "Choose another folder with --dir" in result.output
