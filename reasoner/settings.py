"""Settings come from arguments, then from `REASONER_*` variables."""

from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from kgstore.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="REASONER_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("kg-reasoner"))
    neo4j_uri: str | None = Field(default=None, repr=False)  # with none, the home has a private server
    neo4j_user: str = "neo4j"
    neo4j_password: str | None = Field(default=None, repr=False)
    neo4j_database: str | None = None
    browser_url: str | None = None  # where people open Neo4j Browser, if not beside the server's Bolt port
    registry_url: str = Field(default="", repr=False)  # SQLite in the home unless given
    broker_url: str | None = Field(default=None, repr=False)
    serve_token: str | None = Field(default=None, repr=False)  # which every HTTP request must then carry
    question_log: bool = False  # keep the declined questions, for `reasoner declined`
    device: Literal["auto", "cpu", "cuda"] = "auto"
    config: Path | None = None  # reasoner.toml in the home, if it is there
    models: Path = Field(default_factory=lambda known: known.get("home", Path()) / "models")
    lease_seconds: float = Field(default=30, gt=0)

    def __init__(self, **arguments: Any) -> None:
        try:
            super().__init__(**{name: value for name, value in arguments.items() if value is not None})
        except ValidationError as error:
            # Pydantic's own message repeats the input, which may hold a password.
            first = error.errors()[0]
            name = str(first["loc"][0])
            raise InputError(f"Setting {name} (REASONER_{name.upper()}): {first['msg']}.") from None

    @field_validator("neo4j_uri", "config", mode="before")
    @classmethod
    def _empty_is_unset(cls, value: Any) -> Any:
        return value or None  # so that an argument can unset a variable

    @field_validator("home", "models", "config")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("registry_url")
    @classmethod
    def _sqlite_by_default(cls, url: str, info: Any) -> str:
        return url or f"sqlite:///{info.data.get('home', Path()) / 'registry.db'}"
