"""The settings of the `llm` model."""

from pydantic import Field, HttpUrl, field_validator

from medslot.models.base import ModelConfig

KEY_VARIABLE = "MEDSLOT_LLM_KEY"
"""Not the client's own OPENAI_API_KEY, which is a secret of another server."""


class LlmConfig(ModelConfig):
    url: HttpUrl | None = None
    """The server's OpenAI-compatible address, which usually ends in /v1."""
    name: str | None = None
    """The language model, as the server calls it."""
    passage_characters: int = Field(default=2500, ge=200)
    """Longer notes are sent in parts."""
    max_reply_tokens: int = Field(default=2048, ge=16)
    timeout: float = Field(default=300, gt=0)
    """Seconds to wait for one reply."""
    retries: int = Field(default=2, ge=0)
    parallel: int = Field(default=4, ge=1)
    """Requests in flight at once."""

    @field_validator("url")
    @classmethod
    def _refuse_secrets(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password or url.query):
            raise ValueError(f"it is stored with the model, so leave out any login or query, and set {KEY_VARIABLE}")
        return url
