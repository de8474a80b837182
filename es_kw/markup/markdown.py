"""Markdown, read by way of the HTML that it stands for."""

import re

from es_kw.markup.blocks import Block, Role
from es_kw.markup.characters import utf8
from es_kw.markup.html import escape_stray_tags, read_rendered
from es_kw.markup.latex import FORMULA
from es_kw.markup.signs import shows

_HEADING = re.compile(r"#(?:(?<!.#)#{1,5} |(?:(?<=\A#)|(?<=\n\n#)) (?!of ))[^\s#]")
_FENCE = re.compile(r"`(?:(?<!.`)|(?<=  `))``+[^`\n]*+\n")
_TILDE_FENCE = re.compile(r"~(?<!.~)~~[A-Za-z]*+\n")
_LINK = re.compile(
    r"""\[(?:
        (?<![\w\]]\[)[^\[\]]{1,200}+\]\((?=[^\s()]*?[/.\#])[^\s()]++[)( ]  # [text](target)
        |(?<![^\s(]\[)[A-Za-z][\w\ ]{2,80}+\](?:\([\w-]++\)|\[[A-Za-z][\w\ -]*+\])  # [text][id]
        |(?<=!\[)[^\[\]]*+\][(\[]                                          # ![alt](source)
        |(?<!.\[)[^\[\]\n]++\]:\ ++<?(?:https?:|[./\#])                    # [id]: target
    )""",
    re.VERBOSE,
)
_TABLE = re.compile(r"\|(?: ?:?-{3,}+:? ?\||(?<=---\|) ?:?---|(?<=--- \|) :?---)")
_UNDERLINE = re.compile(r"=(?<=[^\n]\n=)==++\n")
_EMPHASIS = re.compile(r"\*(?<![^\s(]\*)\*?[^\W\d_][^*\n]{1,80}+(?<=[\w.:!?])\*\*?(?![\w*])")
_CODE_SPAN = re.compile(r"`(?<![^\s(]`)[^\s`'][^`'\n]{0,80}+`(?![\w`])")
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)\n(?=[\w-]++ ?[:=])((?:.*+\n){1,200}?)(?:\1|\.\.\.)(?:\n|$)"
)
_FIELD = re.compile(r"""(?m)^(title|description|summary) ?[:=] *+["']?(\w.*)""")
_TEMPLATE_TAG = re.compile(r"\{(?:%[^{}%]*+%\}|\{[<%][^{}]*+\}\})")
_CALLOUT = re.compile(r"(?m)^(?::::+|!!!) ?\w*+")
# An asterisk inside a word or a number is a product, as in 2*3*4.
_PRODUCT = re.compile(r"\*(?<=[A-Za-z0-9]\*)(?=[A-Za-z0-9])")
_ASTERISK = "\ufdd0"  # A noncharacter, which stands in for it while the text is parsed.
_MATH = re.compile(r'<span class="math math-(\w+)">([^<]*+)</span>')
_TEX = re.compile(r"[\\^_=]")
_EMPTY_CELL = re.compile(r"<td[^<>]*+></td>")  # The parser pads short rows with these.
_EMOJI = re.compile(r":(?<=[ >]:)[a-z][a-z_]++:(?=[\s<])")
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-[^>]*+>(?:<a [^>]*+>)?\d++(?:</a>)?</sup>')
_UNDEFINED_IMAGE = re.compile(r"\[?!\[[^\[\]]*+\]\[[^\[\]]*+\](?:\]\[[^\[\]]*+\])?")


def looks_like_markdown(value: str) -> bool:
    return (
        ("#" in value and shows(value, "#", _HEADING))
        or ("[" in value and shows(value, "[", _LINK))
        or ("`" in value and shows(value, "`", _FENCE))
        or ("~" in value and shows(value, "~", _TILDE_FENCE))
        or ("|" in value and shows(value, "|", _TABLE))
        or (value[0] in "-+" and _FRONT_MATTER.match(value) is not None)
    )


def may_be_markdown(value: str) -> bool:
    """Signs that mail and other plain text have too."""
    return (
        ("*" in value and shows(value, "*", _EMPHASIS))
        or ("`" in value and shows(value, "`", _CODE_SPAN))
        or ("=" in value and shows(value, "=", _UNDERLINE))
    )


def read_markdown(value: str) -> list[Block]:
    fields = []
    if front := _FRONT_MATTER.match(value):
        value = value[front.end() :]
        fields = [
            Block(Role.TITLE if name == "title" else Role.PROSE, text.rstrip("\"' "))
            for name, text in _FIELD.findall(front[2])
        ]
    value = _CALLOUT.sub("", _TEMPLATE_TAG.sub("", value))
    markup = _rendered(_PRODUCT.sub(_ASTERISK, value)).replace(_ASTERISK, "*")
    for unseen in (_EMPTY_CELL, _EMOJI, _FOOTNOTE_MARK, _UNDEFINED_IMAGE):
        markup = unseen.sub("", markup)
    markup = _MATH.sub(_formula, markup)
    return fields + read_rendered(escape_stray_tags(markup))


def _rendered(value: str) -> str:
    from pyromark import Options, html

    options = (
        Options.ENABLE_TABLES
        | Options.ENABLE_FOOTNOTES
        | Options.ENABLE_STRIKETHROUGH
        | Options.ENABLE_TASKLISTS
        | Options.ENABLE_MATH
        | Options.ENABLE_GFM
        | Options.ENABLE_HEADING_ATTRIBUTES
    )
    return html(utf8(value).decode(), options=options)


def _formula(math: re.Match[str]) -> str:
    """Two prices can look like a formula, as in "$5-$10"."""
    return FORMULA if math[1] == "display" or _TEX.search(math[2]) else f"${math[2]}$"
