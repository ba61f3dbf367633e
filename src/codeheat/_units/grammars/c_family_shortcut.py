"""The signs of a C-family body. A lambda, or a reference written `&&`, leaves it to the grammar."""

import re
from functools import partial

from codeheat._units.grammars.signs import PUNCTUATION, SIGNS, keywords, score_body

_SIGNS = SIGNS | {b"goto": "g"} | dict.fromkeys((b"and", b"or", b"asm", b"&", b"[", b"]", b"@", b"`"), "!")
_TOKEN = re.compile(
    rb"%b|%b|\?|@|`|\](?=\s*+\{)" % (PUNCTUATION, keywords(_SIGNS))
    + rb"|&(?<=\s&)(?<!auto &)(?<!= &)&(?=\s)(?!\s*+(?:[>,).;]|\w++\s*+[=:][^=:]))|&(?=&)"
)

quick_score = partial(score_body, token=_TOKEN, signs=_SIGNS)
