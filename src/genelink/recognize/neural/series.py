"""Makes one span of an enumeration or a phrase that the network cut short or in two."""

from __future__ import annotations

import re
from collections.abc import Callable

from genelink.document import Span
from genelink.text.enumerations import GREEK_LETTER, SEPARATOR, THROUGH, expand_enumeration
from genelink.text.keys import DASHES

_MAX_ITEMS = 12
# A series goes on with items of the kind that its first name ends with.
_KINDS = (r"[A-Z]\d{1,2}", r"\d{1,3}(?:[A-Z]\d{0,2})?", rf"(?:{GREEK_LETTER})\d?", "[IVX]+|[A-Z]")
_SERIES = [
    (
        re.compile(rf"(?s).{{2,}}(?:{kind})"),
        re.compile(rf"(?:{SEPARATOR}|{THROUGH})[{DASHES}]?(?:{kind})(?![^\W_])"),
    )
    for kind in _KINDS
]
_CONTINUES = re.compile(rf"{SEPARATOR}|{THROUGH}")
_PREPOSITION = re.compile(r"\s(?:of|for)\s(?:the\s)?")
_HEAD = re.compile(r"\b(?:[Rr]eceptor|[Ll]igand)\s(?:for|of)\s$")
_LONGEST_HEAD = 14
_THROUGH = re.compile(THROUGH)
# What follows a quantity, an initial or a longer name, rather than a series' last member.
_NOT_AN_END = re.compile(
    r"[.,]\d|\s?%|-\w|\.\s[a-z]|\s(?:[mµμnpk]?[gMlm]|h|hours?|min|days?|weeks?|cells?|of)\b"
)
_ENDS_AFTER_COMMA = re.compile(r",\s*\S+$")


def join_series(text: str, spans: list[Span], is_known: Callable[[str], bool]) -> list[Span]:
    """Extend a span over what follows it, as long as every member is a gene's name."""
    joined: list[Span] = []
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        elif following and _is_one_phrase(text, span, following, is_known):
            joined.append(span._replace(end=following.end, type="Gene", family_share=0.0))
        elif _CONTINUES.match(text, span.end):
            span = _with_head(text, span, joined[-1].end if joined else 0, is_known)
            joined.append(_extended(text, span, following, is_known))
        else:
            joined.append(_with_head(text, span, joined[-1].end if joined else 0, is_known))
    return joined


def _is_one_phrase(text: str, span: Span, following: Span, is_known: Callable[[str], bool]) -> bool:
    """As in `receptor for X`."""
    return _PREPOSITION.fullmatch(text, span.end, following.start) is not None and is_known(
        text[span.start : following.end]
    )


def _with_head(text: str, span: Span, limit: int, is_known: Callable[[str], bool]) -> Span:
    """The receptor for leptin is not leptin."""
    head = _HEAD.search(text, max(limit, span.start - _LONGEST_HEAD), span.start)
    if head and is_known(text[head.start() : span.end]):
        return span._replace(start=head.start(), type="Gene", family_share=0.0)
    return span


def _extended(
    text: str, span: Span, following: Span | None, is_known: Callable[[str], bool]
) -> Span:
    options = []
    if following and _THROUGH.fullmatch(text, span.end, following.start):
        options.append((following.end, 3))
    for ending, item in _SERIES:
        if ending.fullmatch(text, span.start, span.end):
            end, count = span.end, 1
            while count < _MAX_ITEMS and (found := item.match(text, end)):
                end, count = found.end(), count + 1
                if count > 2 or not _ENDS_AFTER_COMMA.search(found[0]):
                    options.append((end, count))
    for end, count in sorted(options, reverse=True):
        members = expand_enumeration(text[span.start : end], is_known)
        if len(members) >= count and not _NOT_AN_END.match(text, end):
            return span._replace(end=end, type="Gene", family_share=0.0)
    return span
