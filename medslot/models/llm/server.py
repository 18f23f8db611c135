"""One question to the server. Errors leave out the server's own words, which may quote the note."""

import os
import ssl
from typing import Any, cast

from medslot.errors import ConfigError, FormatError, ModelError, needs_extra
from medslot.models.llm.config import KEY_VARIABLE, LlmConfig
from medslot.models.llm.prompt import Answer, Reply, messages

with needs_extra("llm", "The llm model"):
    import openai

_REMEDIES = {
    400: "Check that it takes a JSON schema, and that passage_characters and max_reply_tokens fit its context.",
    401: f"Set {KEY_VARIABLE} to its key.",
    403: f"Check the key in {KEY_VARIABLE}.",
    404: "Check name=, and that url= ends in /v1.",
    429: "Lower parallel=, or raise retries=.",
}


class CutOffError(FormatError):
    """The reply reached its limit of tokens."""


class Server:
    def __init__(self, config: LlmConfig) -> None:
        if not (config.url and config.name):
            raise ConfigError(
                "The llm model has no default server. Give its address and the name of its model, "
                "such as url=http://localhost:8000/v1 name=my-model."
            )
        self._config, self._name = config, config.name
        self._client = openai.OpenAI(
            base_url=str(config.url),
            api_key=os.environ.get(KEY_VARIABLE, "").strip() or "none",
            timeout=openai.Timeout(config.timeout, connect=min(config.timeout, 5)),
            max_retries=config.retries,
            default_headers=cast(Any, dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.Omit())),
            # Notes go to `url` alone: not to the environment's proxy, nor where a redirect points.
            http_client=openai.DefaultHttpxClient(
                trust_env=False, follow_redirects=False, verify=ssl.create_default_context()
            ),
        )

    def ask(self, passage: str) -> list[Answer]:
        """Return a passage's mentions. A FormatError is about this passage, and a ModelError about the server."""
        server = f"The server at {self._config.url}"
        try:
            completion = self._client.chat.completions.parse(
                model=self._name,
                messages=cast(Any, messages(passage)),
                response_format=Reply,
                temperature=0,
                seed=self._config.seed,
                max_tokens=self._config.max_reply_tokens,
            )
            message = completion.choices[0].message
        except openai.LengthFinishReasonError:
            raise CutOffError("the language model's reply was cut off. Raise max_reply_tokens.") from None
        except openai.ContentFilterFinishReasonError:
            raise FormatError("the server's content filter withheld the reply. Use another model.") from None
        except openai.APITimeoutError:
            raise ModelError(f"{server} gave no reply in time. Raise timeout=, or lower parallel=.") from None
        except openai.APIConnectionError:
            raise ModelError(f"{server} cannot be reached. Check url=, and that it is running.") from None
        except openai.APIStatusError as error:
            remedy = _REMEDIES.get(error.status_code, "Check url=, and see the server's log.")
            raise ModelError(f"{server} answered with status {error.status_code}. {remedy}") from None
        except (ValueError, TypeError, AttributeError, IndexError):
            raise FormatError(
                "the reply is not the JSON that was asked for. Use a server that enforces a JSON schema."
            ) from None
        if message.parsed is None:
            raise FormatError("the language model refused, or gave an empty reply. Use another model.")
        return message.parsed.medications
