"""The script behind run_tests: unittest, with a short report that has no times in it and suits any Python version."""

import importlib.machinery
import importlib.util
import sys
import traceback
import unittest
from pathlib import Path
from typing import Any

ROOT = Path.cwd()


def ignore_cached_bytecode() -> None:
    """Python trusts a .pyc if the source has the same size and second. A quick edit from + to * has both."""
    loader: Any = importlib.machinery.SourceFileLoader
    cached = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        ours = Path(self.path).is_relative_to(ROOT) and "site-packages" not in self.path
        return self.source_to_code(self.get_data(self.path), self.path) if ours else cached(self, name)

    loader.get_code = get_code


class Report(unittest.TestResult):
    faults = 0

    def fault(self, name: object, error: Any) -> None:
        self.faults += 1
        print(f"FAIL {name}")
        for frame in traceback.extract_tb(error.__traceback__):
            if (file := Path(frame.filename)).is_relative_to(ROOT) and file != Path(__file__):
                print(f"  {file.relative_to(ROOT).as_posix()}:{frame.lineno}: {frame.line}")
        print(f"  {type(error).__name__}: {error}")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.fault(test.id(), err[1])

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.fault(subtest.id(), err[1])

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.fault(test.id(), AssertionError("It passed, but is marked as an expected failure."))


def load(name: str) -> unittest.TestSuite:
    sys.path.append(str((ROOT / name).parent))
    spec: Any = importlib.util.spec_from_file_location(name.removesuffix(".py").replace("/", "."), ROOT / name)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return unittest.defaultTestLoader.loadTestsFromModule(module)


def main(names: list[str]) -> None:
    ignore_cached_bytecode()
    sys.path.insert(0, str(ROOT))
    report, suite = Report(), unittest.TestSuite()
    for name in names:
        try:
            suite.addTest(load(name))
        except unittest.SkipTest:
            continue
        except (Exception, SystemExit) as error:
            report.fault(name, error)
    suite.run(report)
    ran = report.testsRun - len(report.skipped)
    if report.faults:
        print(f"\nFAILED: {max(ran, 0)} run, {report.faults} failed.")
    elif ran > 0:
        print(f"\nOK: {ran} run, 0 failed.")
    else:
        print("\nNo tests ran. They are unittest.TestCase classes, in files named test*.py.")


if __name__ == "__main__":
    main(sys.argv[1:])
