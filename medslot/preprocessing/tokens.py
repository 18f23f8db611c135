"""Tokens as offsets into the unaltered text."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

from medslot.errors import ConfigError
from medslot.languages.tokens import TOKEN

Token = tuple[int, int]
Tokenizer = Callable[[str], list[Token]]
TokenizerName = Literal["spacy", "regex"]

_DOTTED_ABBREVIATION = re.compile(r"(?:[a-z]\.)+[a-z]\.?", re.IGNORECASE)
_LONG_RUN = re.compile(r"\S{60,}")


def regex_tokens(text: str) -> list[Token]:
    """Split at every change between letters, digits and signs. Han characters stand alone."""
    return [match.span() for match in TOKEN.finditer(text)]


def tokenizer(name: TokenizerName, language: str = "en") -> Tokenizer:
    """Return the tokenizer that a config names."""
    return regex_tokens if name == "regex" else lambda text: spacy_tokens(text, language)


def spacy_tokens(text: str, language: str = "en") -> list[Token]:
    """Return spaCy's tokens, split further where clinical text runs together ("nadolol20mg", "5-10", "q6h")."""
    # spaCy takes quadratic time to peel punctuation off a long run, so such runs go around it.
    tokens = [token for run in _LONG_RUN.finditer(text) for token in _split(text, *run.span())]
    nlp = _blank_pipeline(language)
    with nlp.memory_zone():
        for token in nlp.make_doc(_LONG_RUN.sub(lambda run: " " * len(run[0]), text)):
            span = (token.idx, token.idx + len(token))
            tokens += [span] if _DOTTED_ABBREVIATION.fullmatch(token.text) else _split(text, *span)
    return sorted(tokens)


def _split(text: str, start: int, end: int) -> list[Token]:
    return [match.span() for match in TOKEN.finditer(text, start, end)]


@cache
def _blank_pipeline(language: str) -> Any:
    import spacy

    try:
        nlp = spacy.blank(language)
    except ImportError:
        raise ConfigError(f"spaCy has no tokenizer for language={language}. Set tokenizer=regex.") from None
    nlp.max_length = 2**30
    return nlp
