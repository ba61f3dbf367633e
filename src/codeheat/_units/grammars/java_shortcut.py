"""Measures an ordinary Java method from its tokens. The figures are those of the grammar.

A method that holds a class, an annotation, a text block or a lambda with a name or a decision is left to the
grammar, as is one that looks malformed, or whose body has a name with `$` or beyond ASCII.
"""

import re

from codeheat._units.code_text import Span, digest, hash_of, squeezed, without
from codeheat._units.grammars.c_family_text import count_code_lines, nested_parentheses
from codeheat._units.grammars.java import COMPILER_HINTS
from codeheat._units.grammars.naming import declaration_of, without_type_arguments
from codeheat._units.grammars.signs import PUNCTUATION, SIGNS, keywords, score_body
from codeheat._units.model import Unit

LITERAL = rb'''"(?:""(?:[^"\\]++|\\.|"(?!""))*+"""|(?:[^"\\\n]++|\\.)*+")|'(?:[^'\\\n]++|\\.)++\''''
GROUP = nested_parentheses()
ANNOTATION = rb"@(?!interface\b)[\w.]++(?:\s*+%b)?+\s*+" % GROUP

_NAME = (
    rb"(?!(?:new|class|enum|record|interface|return|if|else|for|while|switch|catch|try)\b)[A-Za-z_$][\w$]*+"
)
_TYPE_ARGUMENTS = rb"<(?:[\w\s.,?&\[\]]++|" * 5 + rb"<>" + rb")++>" * 5
_TYPE = rb"%b(?:\.\w++)*+\s*+(?:%b)?+(?:\s*+\[\])*+" % (_NAME, _TYPE_ARGUMENTS)
_PARAMETER = rb"\s*+(?:final\s++|%b)*+%b(?:\.\.\.)?+\s*+%b(?:\[\])*+\s*+" % (ANNOTATION, _TYPE, _NAME)
_HEAD = re.compile(
    rb"(?:(?:public|protected|private|static|final|synchronized|default)\s++|%b)*+" % ANNOTATION
    + rb"(?:%b\s*+)?+(?:%b\s*+)??(%b)\s*+" % (_TYPE_ARGUMENTS, _TYPE, _NAME)
    + rb"(\((?:%b(?:,(?!\s*\))|(?=\))))*+\))" % _PARAMETER
    + rb"\s*+(?:throws\s++[\w.]++\s*+(?:,\s*+[\w.]++\s*+)*+)?+\{"
)
_ANNOTATION = re.compile(ANNOTATION)
_HINT = re.compile(rb"@(?:%b)(?![\w.$])(?:\s*+%b)?+" % ("|".join(COMPILER_HINTS).encode(), GROUP))
_LITERAL = re.compile(LITERAL, re.DOTALL)
_ESCAPE = re.compile(rb'\\(?:[0-7]{1,3}|u[0-9a-fA-F]{4}|[^xu])(?:"\Z)?')

_SIGNS = {
    **SIGNS,
    **{b"finally": "y", b"break": "g", b"continue": "g", b"->": ">"},
    **dict.fromkeys((b"class", b"enum", b"interface", b"[", b"@", b"`", b"#", b"\\", b"'", b'"'), "!"),
}
_TOKEN = re.compile(
    rb"%b|%b|&&|->|@|`|#|\\|'|\"" % (PUNCTUATION, keywords([*SIGNS, b"finally", b"enum", b"interface"]))
    + rb"|\?(?!\s*+(?:[>,]|extends\s|super\s++\w))|b(?<!\wb)reak(?=\s++[^;])"
    + rb"|c(?<![\w.]c)(?:ontinue(?=\s++[^;])|lass(?=\s))"
)
_ARGUMENT_LAMBDA = re.compile(rb"(?:\((?<=[\w>]\()|,)\s*+(?:\w++|\([\w\s,]*+\))\s*+->")
_GUARD = re.compile(rb"case\s[^:;]*?\bwhen\b")
# In text without spaces: a statement that lacks its semicolon, a label on the next line, or a conflict marker.
_ODD_BREAK = re.compile(rb"\n(?:(?<=[\w)\]]\n)\n*+(?:\w|\}(?!\n*+[,;)}]))|===)")
_RECEIVER = re.compile(
    rb"(?:(?<![\w.])this\s*+\.|(?P<other>\.\s*+this\s*+\.|[\w)\]]\s{,40}+\.|\bnew\s++|\w)|[^>.\s]\s{,40}+)\Z"
)
_DECISION = re.compile(rb"\?|&&|\|\|")
_ARGUMENTS = re.compile(rb"\s*+(%b)" % GROUP)
_INNER_GROUP = re.compile(GROUP)
_LOOK_BACK = 100


def ordinary_method(source: bytes, code: bytes, mask: bytes, prefix: str) -> Unit | None:
    """The unit of a member's text, if it is an ordinary method. Its lines count from the text's first.

    `code` is the text with spaces for its comments, and `mask` with a word for each literal too.
    """
    head = _HEAD.match(mask)
    if head is None or b'"""' in code or not (scores := _scores(mask[head.end() - 1 :])):
        return None
    if b"@" in mask and any(map(_DECISION.search, _ANNOTATION.findall(head[0]))):
        return None
    name, (name_start, name_end), (first, last) = head[1].decode(), head.span(1), head.span(2)
    parameters = _count_parameters(head[2])
    if (calls := _self_calls(mask, head, parameters)) is None:
        return None
    for hint in _HINT.finditer(mask, 0, last) if b"@" in mask else ():
        code = code[: hint.start()] + b" " * len(hint[0]) + code[hint.end() :]
    own = b" ".join([code[a:b] for a, b in without([(0, len(code))], [(name_start, name_end), *calls])])
    row = mask.count(b"\n", 0, name_start) + 1
    return Unit(
        name,
        prefix + name,
        declaration_of(mask[:name_start].decode(), name),
        squeezed(code[first:last]).decode(),
        row,
        row + mask.count(b"\n", name_start),
        count_code_lines(mask[name_start:]),
        scores[0],
        parameters,
        scores[1] + bool(calls),
        scores[2],
        hash_of(own, b"".join(map(_text_of, _LITERAL.findall(own))) if b'"' in own or b"'" in own else b""),
        digest(source),
    )


def _scores(body: bytes) -> tuple[int, int, int] | None:
    if b"$" in body or not body.isascii():
        return None
    if b"->" in body and len(_ARGUMENT_LAMBDA.findall(body)) != body.count(b"->"):
        return None
    if _ODD_BREAK.search(body.translate(None, b" \t")) or (b"when" in body and _GUARD.search(body)):
        return None
    return score_body(body, _TOKEN, _SIGNS)


def _text_of(literal: bytes) -> bytes:
    """What `CodeText` keeps of the grammar's captures: a character whole, and a string between its escapes."""
    if literal[0] != ord('"'):
        return literal
    text = _ESCAPE.sub(b"", literal[1:]) if b"\\" in literal else literal[1:]
    return text[:-1] + b"\0" if len(text) > 1 and text.endswith(b'"') else text.removesuffix(b'"')


def _count_parameters(group: bytes) -> int:
    if b"," not in group:
        return int(len(group) > len(b"()"))
    return without_type_arguments(_ANNOTATION.sub(b"", group).decode()).count(",") + 1


def _self_calls(mask: bytes, head: re.Match[bytes], parameters: int) -> list[Span] | None:
    """Where the method calls its own name with as many arguments as it takes. None if that is in doubt."""
    name, calls = head[1], []
    at = mask.find(name, head.end())
    while at >= 0:
        end = at + len(name)
        if call := _ARGUMENTS.match(mask, end):
            before = _RECEIVER.search(mask, max(0, at - _LOOK_BACK), at)
            if before is None:
                return None
            if not before["other"]:
                arguments = _INNER_GROUP.sub(b"x", call[1][1:-1])
                if b"<" in arguments or b"{" in arguments:
                    return None
                if arguments.count(b",") + bool(arguments.strip()) == parameters:
                    calls.append((at, end))
        at = mask.find(name, end)
    return calls
