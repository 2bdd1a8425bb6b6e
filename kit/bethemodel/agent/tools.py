"""A tool is a typed Python function. The model gets its name, its description and a schema, and never the code."""

import inspect
import json
import re
import typing
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema

from bethemodel.agent.messages import Call, Result, sendable
from bethemodel.i18n import _

MAX_RESULT = 20_000  # characters: a result is sent again with every later request


class ToolError(Exception):
    """Raise this in a tool, and the model gets the message as the result."""


class Tool:
    """The docstring describes the tool, and `Annotated[str, "..."]` a parameter. A `final` tool ends the run.

    Give another Tool as `function` to offer it under a new name or description.
    """

    def __init__(
        self,
        function: "Callable[..., Any] | Tool",
        *,
        name: str | None = None,
        description: str | None = None,
        final: bool | None = None,
    ) -> None:
        if isinstance(function, Tool):
            own = (function.function, function.name, function.description, function.final)
        else:
            own = (function, getattr(function, "__name__", ""), _(inspect.getdoc(function) or ""), False)
        self.function: Callable[..., Any] = own[0]
        self.name: str = own[1] if name is None else name
        self.description: str = own[2] if description is None else description
        self.final: bool = own[3] if final is None else final
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise ValueError(f"A tool's name has 1 to 64 letters, digits, _ or -, unlike {self.name!r}. Pass name=.")
        self._arguments = _arguments_of(self.function)
        self.parameters = self._arguments.model_json_schema(schema_generator=_ShortSchema)
        del self.parameters["title"]

    def __repr__(self) -> str:
        return f"<Tool {self.name}({', '.join(self.parameters['properties'])})>"

    @property
    def definition(self) -> dict[str, Any]:
        """All that the model knows of this tool."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    def run(self, arguments: str) -> str:
        """Run it on the JSON that a model wrote. Whatever goes wrong comes back as text."""
        return run_call(Call("", self.name, arguments), {self.name: self}).text

    def _call(self, arguments: str) -> object:
        try:
            checked = self._arguments.model_validate_json(arguments.strip() or "{}")
        except pydantic.ValidationError as error:
            faults = "; ".join(": ".join([*map(str, f["loc"]), f["msg"]]) for f in error.errors())
            takes = ", ".join(self.parameters["properties"]) or "no parameters"
            raise ToolError(f"Bad arguments. {faults}. {self.name} takes a JSON object with {takes}.") from None
        fields = self._arguments.model_fields
        return self.function(**{str(fields[key].alias): getattr(checked, key) for key in checked.model_fields_set})


def run_call(call: Call, tools: Mapping[str, Tool]) -> Result:
    """A mistake is not the end of a run. It is one more thing for the model to read."""
    try:
        if call.problem:
            raise ToolError(call.problem)
        if call.name not in tools:
            raise ToolError(f"There is no tool named {call.name!r}. The tools are: {', '.join(tools) or 'none'}.")
        value = tools[call.name]._call(call.arguments)
        if not isinstance(value, str):
            value = "Done." if value is None else json.dumps(value, ensure_ascii=False, default=str)
        final = tools[call.name].final
        return Result(call, sendable(value if final else clip(value or "(empty)")), final=final)
    except ToolError as error:
        reason = str(error)
    except OSError as error:  # its whole text would give away where the workspace is
        reason = error.strerror or str(error)
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}"
    return Result(call, sendable(clip(f"Error: {reason}")), failed=True)


def clip(text: str, limit: int = MAX_RESULT) -> str:
    """Cut the middle, since what matters in long output is mostly at the start or the end."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out. Ask for a smaller part.]\n{text[-half:]}"


def _arguments_of(function: Callable[..., Any]) -> type[pydantic.BaseModel]:
    if inspect.iscoroutinefunction(function):
        raise TypeError("A tool is a plain function. Remove `async`.")
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"A tool's parameters are passed by name, so `{parameter}` cannot be one.")
        if (hint := parameter.annotation) is parameter.empty:
            raise TypeError(f"The model needs to know the type of `{name}`. Write, for example, `{name}: str`.")
        notes = typing.get_args(hint)[1:] if typing.get_origin(hint) is Annotated else ()
        words = [_(note) for note in notes if isinstance(note, str)]
        described: dict[str, Any] = {"description": " ".join(words)} if words else {}
        default = ... if parameter.default is parameter.empty else parameter.default
        # Under an alias, a parameter may have a name that pydantic keeps for itself, such as `json`.
        fields[f"field {name}"] = (hint, pydantic.Field(default, alias=name, **described))
    return pydantic.create_model("Arguments", __config__=pydantic.ConfigDict(extra="forbid", strict=True), **fields)


class _ShortSchema(GenerateJsonSchema):
    """A schema is paid for on every turn, so leave out what tells the model nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        if schema.get("default", ...) is not None:
            return super().default_schema(schema)
        inner = schema["schema"]
        return self.generate_inner(inner["schema"] if inner["type"] == "nullable" else inner)
