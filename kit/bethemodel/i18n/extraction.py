"""Babel's extractor for the kit's Python files. pyproject.toml names it."""

import ast
import io
from collections.abc import Iterator
from typing import IO, Any

from babel.messages.extract import extract_python

# A command's docstring is its help.
_DECORATORS = ("translated_docstring", "command", "group")


def extract_with_docstrings(file: IO[bytes], keywords: Any, comment_tags: Any, options: Any) -> Iterator[Any]:
    """Yield the messages that Babel finds by itself, and then the docstrings that people read."""
    source = file.read()
    yield from extract_python(io.BytesIO(source), keywords, comment_tags, options)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and any(map(_marks_docstring, node.decorator_list)):
            docstring = ast.get_docstring(node)
            if docstring:
                yield node.lineno, "_", docstring, []


def _marks_docstring(decorator: ast.expr) -> bool:
    function = decorator.func if isinstance(decorator, ast.Call) else decorator
    return ast.unparse(function).split(".")[-1] in _DECORATORS
