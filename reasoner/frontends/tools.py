"""The four read-only tools. HTTP, MCP and an agent's own program all call these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from kgstore.errors import InputError
from kgstore.query.errors import shown, unknown
from kgstore.query.json_schema import json_schema
from kgstore.schema import MAX_ID
from reasoner.api import Reasoner
from reasoner.frontends.capping import MAX_CHARACTERS, as_text, capped
from reasoner.frontends.outline import outline, visible_schema
from reasoner.reading.reader import MAX_QUESTION

MAX_PREDICTIONS = 1_000
MAX_SUBJECTS = 50

QUERY_GUIDE = (files("reasoner.frontends") / "query_guide.txt").read_text(encoding="utf-8")
WRITE_A_QUERY = "Call `schema`, then write the question as a `query`."
NEXT_STEPS = {
    "ambiguous": "Give `query` the query of the reading that you mean, or ask again with an id as `topic`.",
    "nothing_known": "If you expected an answer, check `reading`, and the values' spelling in `schema`.",
    "no_entity": "Ask again with the name as the graph spells it, or call `schema` and write a `query`.",
    "not_understood": WRITE_A_QUERY,
    "unsupported": WRITE_A_QUERY,
}

Record = dict[str, Any]
Text = Annotated[str, Field(min_length=1, max_length=MAX_ID)]
KnownOnly = Annotated[bool, Field(description="Use asserted edges alone, and predict nothing.")]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class AskArguments(Arguments):
    question: str = Field(
        min_length=1, max_length=MAX_QUESTION, description="One question in plain language."
    )
    topic: Text | None = Field(default=None, description="The id of the entity meant, if names are shared.")
    known_only: KnownOnly = False


class QueryArguments(Arguments):
    query: Any
    known_only: KnownOnly = False

    @model_validator(mode="before")
    @classmethod
    def _may_be_the_query_itself(cls, given: Any) -> Any:
        if isinstance(given, dict) and "match" in given and "query" not in given:
            query = {name: value for name, value in given.items() if name != "known_only"}
            return {"query": query, "known_only": given.get("known_only", False)}
        return given


class SchemaArguments(Arguments):
    about: list[Text] = Field(
        default=[],
        max_length=MAX_SUBJECTS,
        description="Labels, relations, properties or parts of their names. Only these are shown, in full.",
    )


class PredictArguments(Arguments):
    head: Text = Field(description="An entity's id or name.")
    relation: Text = Field(description="A relation of the schema. ~RELATION asks for its heads.")
    limit: int = Field(default=10, ge=1, le=MAX_PREDICTIONS, description="How many missing ends to list.")


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str  # some model services refuse more than 1,024 characters
    arguments: type[A]
    run: Callable[[Reasoner, A], Record]
    for_agent: Callable[[Record, A], Record | str]  # the same, fitted to a model's context

    @property
    def input_schema(self) -> Record:
        schema = self.arguments.model_json_schema()
        if "query" in schema["properties"]:
            schema["properties"]["query"] = {"$ref": "#/$defs/Query"}
            schema["$defs"] = json_schema()["$defs"]
        return schema

    def parse(self, given: Mapping[str, Any]) -> A:
        try:
            return self.arguments.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.refusal(first["loc"], first["msg"]) from None

    def refusal(self, place: Sequence[object], problem: str) -> InputError:
        """Pydantic's own message repeats the input, whatever its size."""
        names = ", ".join(self.arguments.model_fields)
        argument = shown(".".join(map(str, place)))
        return InputError(f"Argument {argument}: {problem}. `{self.name}` takes: {names}.")


def _ask(reasoner: Reasoner, given: AskArguments) -> Record:
    return reasoner.ask(given.question, topic=given.topic, known_only=given.known_only).to_dict()


def _query(reasoner: Reasoner, given: QueryArguments) -> Record:
    return reasoner.query(given.query, known_only=given.known_only).to_dict()


def _schema(reasoner: Reasoner, given: SchemaArguments) -> Record:
    return visible_schema(reasoner.workspace.catalog.current().schema, given.about)


def _predict(reasoner: Reasoner, given: PredictArguments) -> Record:
    answers = reasoner.predict(given.head, given.relation, limit=given.limit)
    return {"answers": [answer.to_dict() for answer in answers]}


def _capped_result(result: Record, _: Arguments) -> Record:
    step = NEXT_STEPS.get(result.get("status", ""))
    return capped(result | {"next": step} if step else result)


def _outline(schema: Record, given: SchemaArguments) -> str:
    if given.about:
        return outline(schema, MAX_CHARACTERS)
    return f"{outline(schema, MAX_CHARACTERS - len(QUERY_GUIDE) - 2)}\n\n{QUERY_GUIDE}"


ASK = Tool(
    "ask",
    "Ask the knowledge graph a question in plain language. It can filter, count, rank, group and negate. "
    "Check `reading`, which says how the question was understood. `rows` holds what asserted edges give. "
    "`answers` adds likely ones, each with `known: false`, a probability and evidence. A question that it "
    "is not sure of is declined: then call `schema` and write a `query`.",
    AskArguments,
    _ask,
    _capped_result,
)
QUERY = Tool(
    "query",
    "Run a typed, read-only query, and get the same result as from `ask`. Call `schema` first: it lists "
    "the labels, properties and relations, and shows by example how to write a query. The query is checked "
    "against the schema, and an error says what to change. Check `reading`, which is the query in English.",
    QueryArguments,
    _query,
    _capped_result,
)
SCHEMA = Tool(
    "schema",
    "List the graph's labels, properties with their types and common values, and relations, followed by a "
    "guide to writing a `query`. A large schema is shortened: give `about` to see a part of it in full.",
    SchemaArguments,
    _schema,
    _outline,
)
PREDICT = Tool(
    "predict",
    "List where one relation leads from one entity: the asserted ends, then the likeliest missing ones "
    "with their probabilities. It needs a trained model.",
    PredictArguments,
    _predict,
    _capped_result,
)
TOOLS: dict[str, Tool[Any]] = {tool.name: tool for tool in (ASK, QUERY, SCHEMA, PREDICT)}


def find_tool(name: str) -> Tool[Any]:
    if name not in TOOLS:
        raise unknown("There is no tool", name, TOOLS)
    return TOOLS[name]


def call_tool(reasoner: Reasoner, name: str, arguments: Mapping[str, Any]) -> str:
    """The text to give a model that called a tool. A mistake of the model's is explained, not raised."""
    try:
        tool = find_tool(name)
        given = tool.parse(arguments)
        return as_text(tool.for_agent(tool.run(reasoner, given), given))
    except InputError as error:
        return f"Error: {error}"
