"""The tools over HTTP, as plain routes and as MCP, with health and metrics."""

import os
import socket
from importlib.metadata import version
from typing import Annotated

import uvicorn
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from kgstore.errors import InputError
from kgstore.query.serial import parse_json
from reasoner.frontends import tools
from reasoner.frontends.capping import as_json
from reasoner.frontends.guard import Guard, error_response
from reasoner.frontends.mcp import mcp_server
from reasoner.frontends.openapi import complete_openapi, replies
from reasoner.frontends.service import STATUS_CODES, CallError, Service

MAX_CONNECTIONS = 1_000
IDLE_SECONDS = 75  # longer than a proxy keeps an idle connection, so that it never reuses a closing one
ROUTES = "There are POST /ask, /query, /predict and /mcp, and GET /schema, /health, /metrics and /docs."
SEND_JSON = "Send one JSON object, with the header `Content-Type: application/json`."


def http_app(service: Service, token: str | None) -> FastAPI:
    # With no sessions there is nothing to keep or expire, and any replica can take any request.
    manager = StreamableHTTPSessionManager(mcp_server(service), stateless=True, json_response=True)
    app = FastAPI(
        title="kg-reasoner",
        summary="Read-only questions to a knowledge graph. The same tools are at /mcp, for agents.",
        version=version("kg-reasoner"),
        lifespan=lambda _: manager.run(),
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Guard, service=service, token=token)
    app.router.add_route("/mcp", StreamableHTTPASGIApp(manager))  # type: ignore[arg-type]
    _add_routes(app, service)
    _add_errors(app)
    complete_openapi(app.openapi(), secured=token is not None)
    return app


def _add_routes(app: FastAPI, service: Service) -> None:
    async def reply(tool: tools.Tool[tools.A], given: tools.A) -> Response:
        return Response(await service.call(tool, given, as_json), media_type="application/json")

    @app.post("/ask", responses=replies("Result"))
    async def ask(given: tools.AskArguments) -> Response:
        """Answer a question. A declined one is a result too: see its `status`."""
        return await reply(tools.ASK, given)

    @app.post("/query", responses=replies("Result"))
    async def query(given: tools.QueryArguments, request: Request) -> Response:
        """Answer a typed query, such as the `query` of a result."""
        parse_json((await request.body()).decode("utf-8-sig", "replace"))  # FastAPI ignores a repeated key
        return await reply(tools.QUERY, given)

    @app.post("/predict", responses=replies("Predictions"))
    async def predict(given: tools.PredictArguments) -> Response:
        """List the asserted ends of a relation, then the likeliest missing ones."""
        return await reply(tools.PREDICT, given)

    @app.get("/schema", responses=replies())
    async def schema(given: Annotated[tools.SchemaArguments, Query()]) -> Response:
        """The `labels` and `relations` that a query can name, with their properties."""
        return await reply(tools.SCHEMA, given)

    @app.get("/health", responses=replies())
    async def health() -> Response:
        """Whether Neo4j and the registry answer, and the id of the current model."""
        try:
            return Response(as_json(await service.health()), media_type="application/json")
        except CallError:  # anyone may ask, so no address is given
            return error_response(503, "unavailable", "Neo4j or the registry does not answer.")

    @app.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Metrics for Prometheus."""
        return Response(generate_latest(service.metrics), media_type=CONTENT_TYPE_LATEST)


def _add_errors(app: FastAPI) -> None:
    @app.exception_handler(CallError)
    async def failed(_: Request, error: CallError) -> Response:
        return error_response(STATUS_CODES[error.kind], error.kind, str(error))

    @app.exception_handler(InputError)
    async def invalid(_: Request, error: InputError) -> Response:
        return error_response(400, "invalid", str(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        _, *place = first["loc"]  # which starts with "body" or "query"
        if not place or first["type"] == "json_invalid":
            return error_response(400, "invalid", SEND_JSON)
        tool = tools.TOOLS[request.scope["route"].name]
        return await invalid(request, tool.refusal(place, first["msg"]))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        response = error_response(
            error.status_code, "invalid", SEND_JSON if error.status_code == 400 else ROUTES
        )
        response.headers.update(error.headers or {})
        return response


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. Give another --host or --port."
        ) from None
    # Connections inherit this. Without it each reply waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def http_server(service: Service, token: str | None) -> uvicorn.Server:
    config = uvicorn.Config(
        http_app(service, token),
        log_config=None,
        access_log=False,  # a careless client may put a token or a question in a URL
        server_header=False,
        ws="none",
        limit_concurrency=MAX_CONNECTIONS,
        timeout_keep_alive=IDLE_SECONDS,
    )
    return uvicorn.Server(config)
