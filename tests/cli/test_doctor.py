import json

from click.testing import CliRunner

from bethemodel.cli import commands
from bethemodel.cli.doctor_checks import all_checks


def test_a_healthy_machine_passes_even_behind_a_proxy(tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "http://127.0.0.1:1")
    result = CliRunner().invoke(commands, ["doctor", "--dir", str(tmp_path / "new")])
    assert result.exit_code == 0, result.output
    passed = [line.removeprefix("ok    ") for line in result.output.splitlines() if line.startswith("ok    ")]
    assert passed == [check.title for check in all_checks(tmp_path)]
    subjects = ("lessons", "folder of lessons", "private folder", "Tokens", "extensions", "kernel", "request")
    assert [subject for subject in subjects if not any(subject in title for title in passed)] == []
    assert "All is well" in result.output
    assert not (tmp_path / "new").exists()


def test_each_failure_names_its_fix(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    settings = {"ServerApp": {"jpserver_extensions": {"jupyter_server_proxy": False}}}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(settings), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    result = CliRunner().invoke(commands, ["doctor", "--dir", str(tmp_path / "file" / "below")])
    assert (result.exit_code, result.output.count("FAIL")) == (1, 2), result.output
    assert "Fix: Choose another folder with --dir." in result.output
    assert "Fix: Run: jupyter server extension enable" in result.output
