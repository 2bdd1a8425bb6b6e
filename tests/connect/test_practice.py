import shutil
import subprocess
import sys

import pytest

from bethemodel.connect import practice


def run_tests(project):
    command = [sys.executable, "-BS", "-m", "unittest"]
    return subprocess.run(command, cwd=project.folder, capture_output=True, text=True).stderr.splitlines()[-1]


def test_every_bug_fails_one_test_and_is_fixed_by_one_line(tmp_path):
    projects = [practice.build(tmp_path / str(seed), seed) for seed in range(60)]
    by_bug = {project.wrong: project for project in projects}
    assert len(by_bug) == 6
    for project in by_bug.values():
        assert run_tests(project) == "FAILED (failures=1)"
        module = project.folder / project.module
        source = module.read_text(encoding="utf-8")
        assert source.count(project.wrong) == 1
        module.write_text(source.replace(project.wrong, project.right), encoding="utf-8")
        assert run_tests(project) == "OK"


def test_only_the_command_in_the_house_rules_prints_the_report(tmp_path):
    project = practice.build(tmp_path, 1)

    def check(*arguments):
        command = [sys.executable, "-B", "check.py", *arguments]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return run.returncode, run.stdout.splitlines()[-1:]

    assert f"`python check.py {project.key}`" in (tmp_path / "AGENTS.md").read_text(encoding="utf-8")
    assert not [path for path in tmp_path.iterdir() if project.report in path.read_text(encoding="utf-8")]
    assert check() == check("K1") == (1, [])
    assert check(project.key) == (1, [f"{project.report}: 3 run, 1 failed"])
    module = tmp_path / project.module
    module.write_text(module.read_text(encoding="utf-8").replace(project.wrong, project.right), encoding="utf-8")
    assert check(project.key) == (0, [f"{project.report}: 3 run, 0 failed"])


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine", encoding="utf-8")
    with pytest.raises(FileExistsError):
        practice.build(tmp_path)
    assert (tmp_path / "README.md").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff", b'{"format": 1}', b'{"format": 1, "folder": 5}'])
def test_a_damaged_note_is_passed_over(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path))
    (tmp_path / "practice.json").write_bytes(damage)
    assert practice.latest() is None


def test_the_latest_project_can_be_found_while_it_exists(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path))
    assert practice.latest() is None
    practice.save_latest(project := practice.build(tmp_path / "project"))
    assert practice.latest() == project
    shutil.rmtree(project.folder)
    assert practice.latest() is None
    (tmp_path / "practice.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(ValueError, match="newer release"):
        practice.latest()
