"""Settings, read from `HUSHFIND_*` environment variables. docs/settings.md explains each."""

import re
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hushfind.errors import InputError

Names = Annotated[list[str], NoDecode]


class Settings(BaseSettings):
    """Everything that an operator can set."""

    model_config = SettingsConfigDict(env_prefix="HUSHFIND_", env_ignore_empty=True)

    data: Path = Field(default_factory=lambda: user_data_path("hushfind", appauthor=False))
    url: str | None = Field(default=None, pattern=r"^https?://")
    token: str | None = Field(default=None, pattern=r"^[!-~]+$", repr=False)
    database_url: str | None = Field(default=None, pattern=r"^(mysql|mariadb)\b", repr=False)
    redis_url: str | None = Field(default=None, pattern=r"^(rediss?|unix)://", repr=False)
    s3_url: str | None = Field(
        default=None, pattern=r"^https?://[^/:]+:[^/]+@[^/]+/[^/]", repr=False
    )
    peer_url: str | None = Field(default=None, pattern=r"^https?://[^/]+/?$")
    processes: int = Field(default=1, ge=1, le=64)
    collections: Annotated[dict[str, str], NoDecode] = {}
    host: str = "127.0.0.1"
    port: int | None = Field(default=None, ge=0, le=65535)
    cert: Path | None = None
    key: Path | None = None
    allowed_hosts: Names = []
    cors_origins: Names = []
    public_url: str | None = Field(default=None, pattern=r"^https?://[\w.:\[\]-]+(/[\w.~%/-]*)?$")
    name: str = Field(default="Hushfind", max_length=60, pattern=r"^\P{Cc}*[^\s\p{Cc}]\P{Cc}*$")
    logo: Path | None = None
    stylesheet: Path | None = None
    reader_key: str | None = Field(default=None, min_length=16, pattern=r"^[!-~]+$", repr=False)
    public: bool = False
    private_history: bool = False
    trusted_proxies: Annotated[list[IPv4Network | IPv6Network], NoDecode] = [
        IPv4Network("127.0.0.0/8"),
        IPv6Network("::1"),
    ]
    requests_per_minute: int = Field(default=600, ge=0)
    proxy: str | None = Field(default=None, pattern=r"^https?://", repr=False)
    keep_days: float | None = Field(default=None, ge=0)
    notify: str | None = Field(default=None, repr=False)
    chromium: str | None = None
    model: str | None = None
    synonyms: Path | None = None
    whole_cards_bytes: int | None = Field(default=None, ge=0, le=1_000_000_000)
    cache: Path = Field(default_factory=lambda: user_cache_path("hushfind", appauthor=False))

    @property
    def is_shared(self) -> bool:
        """All state is on servers, so several hubs may run on it."""
        return bool(self.database_url and self.redis_url and self.s3_url)

    @field_validator("allowed_hosts", "cors_origins", "trusted_proxies", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("collections", mode="before")
    @classmethod
    def _named(cls, value: str | list[str] | dict[str, str]) -> dict[str, str]:
        if isinstance(value, dict):
            return value
        pairs = value.replace(",", " ").split() if isinstance(value, str) else value
        if not all(re.fullmatch(r"[a-z0-9][a-z0-9-]{0,62}=https?://[^?#\s]+", p) for p in pairs):
            raise ValueError("write each as NAME=URL, with only a-z, 0-9 and - in the name")
        named = dict(pair.split("=", 1) for pair in pairs)
        if len(named) < len(pairs):
            raise ValueError("two have the same name")
        return named

    @field_validator("data")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().resolve()

    @field_validator("synonyms")
    @classmethod
    def _at_home(cls, value: Path | None) -> Path | None:
        return value and value.expanduser()


def load_settings(**options: Any) -> Settings:
    """Read the environment. Options that are not None win over it."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        raise InputError(
            f"The setting HUSHFIND_{name.upper()} is wrong: {first['msg']}. See docs/settings.md."
        ) from None
