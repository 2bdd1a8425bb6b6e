"""The script that unit_tests.py starts: it runs unittest on some files, and prints a short report.

The report has no times in it, and is the same on every version of Python. The script's arguments are the report's
sentences as JSON, and then the files. It imports nothing of the kit's, so that it starts quickly.
"""

import importlib.machinery
import importlib.util
import inspect
import json
import re
import sys
import traceback
import unittest
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

PROJECT = Path.cwd()
TEST_DEFINITION = re.compile(rb"^[ \t]*(async )?def test", re.MULTILINE)


def ignore_cached_bytecode() -> None:
    """Make Python compile the project's modules from their source, and not load their .pyc files.

    Python trusts a .pyc if the source has the same size and was changed in the same second. After a quick edit from
    + to *, both are true.
    """
    loader_class: Any = importlib.machinery.SourceFileLoader
    get_cached_code = loader_class.get_code

    def get_code(loader: Any, name: str) -> Any:
        if Path(loader.path).is_relative_to(PROJECT) and "site-packages" not in loader.path:
            return loader.source_to_code(loader.get_data(loader.path), loader.path)
        return get_cached_code(loader, name)

    loader_class.get_code = get_code


class Report(unittest.TestResult):
    """Prints each failure as it happens, and a summary at the end. unittest calls the methods that start with `add`."""

    def __init__(self, messages: dict[str, str]) -> None:
        super().__init__()
        self.messages = messages
        self.failure_count = 0
        self.not_run_count = 0

    def print_failure(self, name: str, error: BaseException) -> None:
        """Count a failure, and print its name, the project's own lines of the traceback, and the error."""
        self.failure_count += 1
        print(f"FAIL {name}")
        for frame in traceback.extract_tb(error.__traceback__):
            file = Path(frame.filename)
            if file.is_relative_to(PROJECT) and file != Path(__file__):
                print(f"  {file.relative_to(PROJECT).as_posix()}:{frame.lineno}: {frame.line}")
        print(f"  {type(error).__name__}: {error}")

    def print_not_run(self, name: str) -> None:
        """Count a test that unittest cannot run, and print its name. While there is one, the tests do not pass."""
        self.not_run_count += 1
        print(f"NOT RUN {name}")

    def print_summary(self) -> None:
        """Print the last line, which says whether the tests passed. A skipped test does not count as run."""
        run_count = max(self.testsRun - len(self.skipped), 0)
        if self.failure_count > 0:
            summary = self.messages["failed"]
        elif self.not_run_count > 0:
            summary = self.messages["incomplete"]
        elif run_count > 0:
            summary = self.messages["passed"]
        else:
            summary = self.messages["no_tests"]
        print("\n" + summary.format(run=run_count, failed=self.failure_count, not_run=self.not_run_count))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        _type, error, _traceback = err
        self.print_failure(test.id(), error)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(subtest, err)

    def addSuccess(self, test: unittest.TestCase) -> None:
        if has_body_that_never_runs(test):
            self.testsRun -= 1
            self.print_not_run(test.id())

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        print(f"SKIPPED {test.id()}: {reason}")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.print_failure(test.id(), AssertionError(self.messages["unexpected_success"]))


def import_file(file_name: str) -> ModuleType:
    """Import one file of the project."""
    file = PROJECT / file_name
    sys.path.append(str(file.parent))  # so that it can import the modules beside it
    module_name = file_name.removesuffix(".py").replace("/", ".")
    spec: Any = importlib.util.spec_from_file_location(module_name, file)
    module = importlib.util.module_from_spec(spec)
    sys.modules[module_name] = module
    spec.loader.exec_module(module)
    return module


def each_test(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    """Yield the tests in a suite, and in the suites inside it."""
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from each_test(member)
        else:
            yield member


def has_body_that_never_runs(test: unittest.TestCase) -> bool:
    """Say whether calling a test only makes a coroutine or a generator. unittest would count that as a pass."""
    method = getattr(test, test.id().rpartition(".")[2], None)
    if inspect.iscoroutinefunction(method):
        return not isinstance(test, unittest.IsolatedAsyncioTestCase)
    return inspect.isgeneratorfunction(method)


def pytest_style_tests(module: ModuleType, mixins: set[type]) -> Iterator[str]:
    """Yield the names of the tests that only pytest would run: plain functions, and the methods of plain classes."""
    if hasattr(module, "load_tests"):  # the module has told unittest what its tests are
        return
    for name, value in vars(module).items():
        if not (inspect.isfunction(value) or inspect.isclass(value)):
            continue
        if value.__module__ != module.__name__ or not getattr(value, "__test__", True):
            continue
        if inspect.isfunction(value) and name.startswith("test"):
            yield f"{module.__name__}.{name}"
        elif inspect.isclass(value) and name.startswith("Test") and value not in mixins:
            methods = [method for method, _function in inspect.getmembers(value, inspect.isfunction)]
            yield from (f"{module.__name__}.{name}.{method}" for method in methods if method.startswith("test"))


def main() -> None:
    """Run the tests in each file. A file that cannot be imported counts as one failure."""
    _script, messages, *file_names = sys.argv
    del sys.argv[1]  # the project's code may look at the arguments, and should see only the files
    ignore_cached_bytecode()
    sys.path.insert(0, str(PROJECT))
    report = Report(json.loads(messages))
    suite = unittest.TestSuite()
    modules = []
    for file_name in file_names:
        try:
            if Path(file_name).match("test*.py"):
                modules.append(import_file(file_name))
                suite.addTest(unittest.defaultTestLoader.loadTestsFromModule(modules[-1]))
            elif TEST_DEFINITION.search(Path(file_name).read_bytes()):  # not imported, since it may be a script
                report.print_not_run(file_name)
        except unittest.SkipTest as reason:
            print(f"SKIPPED {file_name}: {reason}")
        except (Exception, SystemExit) as error:
            report.print_failure(file_name, error)

    # A class's tests are run if it is a TestCase, or if a TestCase inherits them.
    mixins = {base for test in each_test(suite) for base in type(test).__mro__}
    for module in modules:
        for name in pytest_style_tests(module, mixins):
            report.print_not_run(name)
    suite.run(report)
    report.print_summary()


if __name__ == "__main__":
    main()
