"""The operator's settings. A flag beats the GRADER_* variable of the same name."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeInt, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from grader.errors import UsageError


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRADER_", env_ignore_empty=True)

    course: Path | None = None
    data: Path = Path("grader-data")
    # A PostgreSQL URL. With one, the data folder is not used.
    database: SecretStr | None = None
    # A worker touches this file for as long as it is in touch with the database.
    alive_file: Path | None = None
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    # The address that people use, where it is not host:port.
    url: Annotated[str, Field(pattern=r"^https?://[^/\s]+/?$")] | None = None
    workers: NonNegativeInt | None = None
    open_to_all: bool = False
    # Uploads stop while there is still room to record the results of those already taken.
    reserve_mb: NonNegativeInt = 100
    oidc_issuer: Annotated[str, Field(pattern=r"^https?://")] | None = None
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    oidc_claim: str = "email"

    @model_validator(mode="after")
    def _oidc_is_complete(self) -> Self:
        given = [self.oidc_issuer, self.oidc_client_id, self.oidc_client_secret.get_secret_value()]
        if any(given) and not all(given):
            raise ValueError(
                "OpenID Connect needs all of GRADER_OIDC_ISSUER, GRADER_OIDC_CLIENT_ID and "
                "GRADER_OIDC_CLIENT_SECRET"
            )
        return self

    @classmethod
    def with_flags(cls, flags: dict[str, Any]) -> Self:
        given = {name: flags[name] for name in cls.model_fields if flags.get(name) is not None}
        try:
            return cls(**given)
        except ValidationError as error:
            problem = error.errors()[0]
            setting = "".join(f"The setting {name}: " for name in problem["loc"][:1])
            raise UsageError(setting + problem["msg"].removeprefix("Value error, ")) from None

    @property
    def database_file(self) -> Path:
        return self.data / "grader.sqlite"

    def require_data(self) -> None:
        if not self.database and not self.database_file.is_file():
            raise UsageError(f"{self.data} holds no service's data. Name its folder with --data.")

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return (self.url or f"http://{host}:{self.port}").rstrip("/")
