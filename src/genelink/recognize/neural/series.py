"""Makes one span of an enumeration that the network cut short or in two."""

from __future__ import annotations

import re
from collections.abc import Callable

from genelink.document import Span
from genelink.text.enumerations import SEPARATOR, THROUGH, VARIANT, expand_enumeration

_ITEM = re.compile(rf"(?:{SEPARATOR}|{THROUGH}){VARIANT}")
_THROUGH = re.compile(THROUGH)
# What follows a quantity or a longer name, rather than a series' last member.
_NOT_AN_END = re.compile(
    r"[.,]\d|\s?%|-\w|\s(?:[mµμnpk]?[gMlm]|h|hours?|min|days?|weeks?|cells?)\b"
)
_MAX_ITEMS = 12


def join_series(text: str, spans: list[Span], is_known: Callable[[str], bool]) -> list[Span]:
    """Extend a span over what follows it, as long as every member is a gene's name."""
    joined: list[Span] = []
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        if joined and span.start < joined[-1].end:
            if span.end > joined[-1].end:
                joined[-1] = joined[-1]._replace(end=span.end)
            continue
        ends = [span.end]
        if following and _THROUGH.fullmatch(text, span.end, following.start):
            ends.append(following.end)
        while len(ends) < _MAX_ITEMS and (item := _ITEM.match(text, ends[-1])):
            ends.append(item.end())
        for count, end in reversed(list(enumerate(ends))[1:]):
            members = expand_enumeration(text[span.start : end], is_known)
            if len(members) > count and not _NOT_AN_END.match(text, end):
                span = span._replace(end=end, type="Gene", family_share=0.0)
                break
        joined.append(span)
    return joined
