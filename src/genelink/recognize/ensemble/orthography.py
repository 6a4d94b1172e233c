"""The 21 orthographic classes of the paper's Table 1."""

from __future__ import annotations

import re

from genelink.text.keys import GREEK

STOP_WORDS = frozenset(
    "a about after against all also among an and any are as at be because been before being "
    "between both but by can could did do does during each either for from had has have however "
    "if in into is it its may might neither nor not of on onto or our over should since such than "
    "that the their them then there these they this those through thus to under upon versus via "
    "was we were when where whereas whether which while who whose will with within without "
    "would".split()
)

# In the table's order of priority. Its CapLowAlpha is `All`, so a stop word is lower case.
_PATTERNS = {
    "Comma": r",",
    "Dot": r"\.",
    "Parenthesis": r"[()\[\]]",
    "RomanDigit": r"(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})",
    "GreekLetter": f"(?i:{'|'.join(GREEK.values())})",
    "StopWord": "|".join(sorted(STOP_WORDS)),
    "ATCGsequence": r"[ATCG]{4,}",
    "OneDigit": r"[0-9]",
    "AllDigits": r"[0-9]+",
    "DigitCommaDigit": r"[0-9]+,[0-9]+",
    "DigitDotDigit": r"[0-9]+\.[0-9]+",
    "OneCap": r"[A-Z]",
    "AllCaps": r"[A-Z][A-Z-]+",
    "CapLowAlpha": r"[A-Z][a-z-]+",
    "CapMixAlpha": r"[A-Z][A-Za-z-]+",
    "LowMixAlpha": r"[a-z][a-z-]*[A-Z][A-Za-z-]*",
    "AlphaDigitAlpha": r"[A-Za-z][A-Za-z-]*[0-9][0-9-]*[A-Za-z][A-Za-z0-9-]*",
    "AlphaDigit": r"[A-Za-z][A-Za-z-]*[0-9][0-9-]*",
    "DigitAlphaDigit": r"[0-9][0-9-]*[A-Za-z][A-Za-z-]*[0-9][A-Za-z0-9-]*",
    "DigitAlpha": r"[0-9][0-9-]*[A-Za-z][A-Za-z-]*",
    "Others": r"(?s:.*)",
}
ORTHOGRAPHIC_CLASSES = tuple(_PATTERNS)
_CLASSIFIER = re.compile("|".join(f"(?P<{name}>{regex})" for name, regex in _PATTERNS.items()))


def orthographic_class(word: str) -> str:
    match = _CLASSIFIER.fullmatch(word)
    assert match and match.lastgroup
    return match.lastgroup


def segment_classes(word: str) -> list[str]:
    """The classes of a word's dash-separated segments; none if it has no dash."""
    if "-" not in word:
        return []
    return [orthographic_class(segment) for segment in word.split("-") if segment]


def is_qualifier(word: str) -> bool:
    """A letter, number or the like, as in `alpha`, `II` or `b2`: it tells like names apart."""
    stem = word.rstrip("0123456789")
    return len(stem) <= 1 or orthographic_class(stem) in ("RomanDigit", "GreekLetter")
