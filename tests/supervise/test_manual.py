import re
from pathlib import Path

import pytest

from bethemodel.supervise.watchdog import read_jobs

PAGE = (Path(__file__).parents[2] / "docs" / "supervise.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", PAGE, re.S), ids=["watchdog", "claims", "locks"])
def test_the_examples_hold(example):
    assert "assert " in example
    exec(example, {})


def test_the_example_config_is_read():
    Path("watchdog.toml").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1], encoding="utf-8")
    assert [job.stall for job in read_jobs("watchdog.toml")] == [300, 90]
