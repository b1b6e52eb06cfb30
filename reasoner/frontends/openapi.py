"""What FastAPI cannot see for itself: the query's grammar, the results and the errors."""

import json
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from kgstore.query.json_schema import json_schema
from reasoner.frontends.guard import PUBLIC
from reasoner.results import Answer, Result

COMPONENTS = "#/components/schemas/"
ERROR = "`error` is its kind, and `message` says what to do."

Record = dict[str, Any]


class Predictions(NamedTuple):
    answers: list[Answer]


class Error(NamedTuple):
    error: str
    message: str


class FurtherEntity(NamedTuple):
    entity: str
    path: list[str]


class _AsObjects(GenerateJsonSchema):
    """A result's named tuples are objects in its JSON, where pydantic expects arrays."""

    def named_tuple_schema(self, schema: Any) -> Record:
        fields = {field["name"]: self.generate_inner(field["schema"]) for field in schema["fields"]}
        return {"type": "object", "properties": fields, "required": list(fields)}


def replies(component: str | None = None) -> dict[int | str, Record]:
    def content(schema: Record) -> Record:
        return {"content": {"application/json": {"schema": schema}}}

    success = {"$ref": COMPONENTS + component} if component else {"type": "object"}
    return {
        200: content(success),
        "default": {"description": ERROR, **content({"$ref": COMPONENTS + "Error"})},
    }


def complete_openapi(document: Record, *, secured: bool) -> None:
    schemas = document["components"]["schemas"]
    replies_ = TypeAdapter(tuple[Result, Predictions, Error, FurtherEntity])
    schemas |= replies_.json_schema(ref_template=COMPONENTS + "{model}", schema_generator=_AsObjects)["$defs"]
    schemas["Result"]["properties"]["conditions"]["items"] = {"$ref": COMPONENTS + "FurtherEntity"}
    schemas |= json.loads(json.dumps(json_schema()["$defs"]).replace("#/$defs/", COMPONENTS))
    schemas["QueryArguments"]["properties"]["query"] = {"$ref": COMPONENTS + "Query"}
    schemas["QueryArguments"]["examples"] = [{"query": {"match": {}, "select": [{"aggregate": "count"}]}}]
    if secured:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path in document["paths"].keys() - PUBLIC:
            for operation in document["paths"][path].values():
                operation["security"] = [{"token": []}]
