"""The surroundings in which a notebook is run for a test or for its stored outputs."""

import shutil
from pathlib import Path

HERE = Path(__file__).parent
SANITIZE = HERE / "sanitize.cfg"


def environment(scratch):
    """Variables that keep a kernel away from the user's own files, fix the seed and record background faults."""
    startup = scratch / "ipython" / "profile_default" / "startup"
    startup.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "kernel_startup.py", startup)
    return {
        "IPYTHONDIR": str(scratch / "ipython"),
        "BETHEMODEL_HOME": str(scratch / "home"),
        "BETHEMODEL_DIR": str(scratch),
        "BETHEMODEL_LANG": "en",
        "BETHEMODEL_PORT": "0",
        "BETHEMODEL_SEED": "1",
        "BETHEMODEL_TEST_FAULTS": str(scratch / "faults.log"),
        "JPY_SESSION_NAME": "",
    }


def take_faults(variables):
    log = Path(variables["BETHEMODEL_TEST_FAULTS"])
    faults = log.read_text(encoding="utf-8") if log.exists() else ""
    log.write_text("", encoding="utf-8")
    return faults
