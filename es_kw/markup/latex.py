"""LaTeX as it is printed: a whole source file, or an abstract with a few commands in it."""

import re
import unicodedata

from es_kw.markup.blocks import BREAK, Block, Role, merged
from es_kw.markup.signs import shows

FORMULA = " … "  # What stands for a formula, so that no phrase runs across it.

_SIGN = re.compile(
    r"""\\(?:
        (?:begin|cite[a-z]*+|documentclass|emph|eqref|footnote|frac|label|math[a-z]{2,4}+|ref
            |(?:sub)*+section\*?|text(?:bf|it|rm|sc|tt)|title|usepackage)[{\[]
        |(?<=\{\\)(?:em|it|bf)\ |["'`^~]\{[A-Za-z]\}|(?<=\{\\)["'`^~][A-Za-z]\}
        |(?<![\w:]\\)(?:alpha|beta|epsilon|lambda|LaTeX)\b|\([^()]{0,80}?\\[A-Za-z]
    )""",
    re.VERBOSE,
)
_FORMULA_SIGN = re.compile(
    r"\$(?![\s\d])(?=[^$\n]{0,80}?(?:\\[A-Za-z]{2}|[_^]))[^$\n]++(?<! )\$(?![\w{(])"
)
_COMMENT = re.compile(r"%(?<![\\\d]%)(?<!\d %).*+\n?")
_STRUCTURE = re.compile(r"(?m)^(?:\\(?:begin|chapter|documentclass|(?:sub)*+section)\b|%)")
_DISPLAYS = "align|alignat|displaymath|eqnarray|equation|gather|math|multline"
_UNPRINTED = "thebibliography|tikzpicture|picture|comment|filecontents"
_LISTINGS = "verbatim|Verbatim|lstlisting|minted|algorithmic|alltt"
_LONGEST_FORMULA = 400  # Within a line. Past this, a "$" has no partner.
_FORMULAS = r"""\$\$[^$]++\$\$|\\\[(?:[^\\]++|\\[^\[\]])*+\\\]|\\\((?:[^\\]++|\\[^()])*+\\\)"""
_FORMULA_IN_PROSE = re.compile(_FORMULAS)
_TOKEN = re.compile(
    rf"""(?P<formula>{_FORMULAS}
        |\$(?!\d[\d,.]*+\ [a-z]{{2}})(?:[^$\\\n]|\\.|\n(?!\n)){{1,{_LONGEST_FORMULA}}}+\$(?!\d))
    |\\begin\{{(?P<raw>(?:{_DISPLAYS}|{_UNPRINTED}|{_LISTINGS})\*?)\}}
        (?P<body>(?:[^\\]++|\\(?!end\{{(?P=raw)\}}))*+)(?:\\end\{{(?P=raw)\}})?
    |\\verb\*?(?P<bar>[|+!=/])(?P<verbatim>[^\n]{{0,200}}?)(?P=bar)
    |\\(?P<accent>["'`^~=.]|[cvuHkr](?=[{{\ ]))\ ?(?:\{{\\?(?P<letter>\w)\}}|\\?(?P<bare>[A-Za-z]))
    |\\(?P<edge>begin|end)\{{(?P<environment>[\w*]++)\}}
        (?:\[[^\[\]]*+\])?
    |\\(?P<command>[A-Za-z@]++)\*?(?:\[[^\[\]]*+\]){{0,2}}(?P<opens>\{{)?
    |\\(?P<symbol>.)|[{{}}~&]|``|''|---?""",
    re.VERBOSE | re.DOTALL,
)
_TOKEN_START = re.compile(r"[$\\{}~&`'-]")  # `re` skips to a class far faster than to a choice.
_ACCENTS = dict(
    zip(
        "\"'`^~=.cvuHkr",
        "\u0308\u0301\u0300\u0302\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u0328\u030a",
        strict=True,
    )
)
_MARKS = {"~": " ", "&": " & ", "``": "“", "''": "”", "--": "–", "---": "—"}
_SYMBOLS = {"\\": BREAK, "-": "", "/": "", "@": "", "!": "", ",": " ", ";": " ", ":": " "}
_WORDS = {"LaTeX": "LaTeX", "TeX": "TeX", "ss": "ß", "o": "ø", "l": "ł", "ae": "æ", "aa": "å"}
_WORDS |= dict.fromkeys(["item", "par", "newline", "caption", "footnote", "and"], BREAK)
_WORDS |= dict.fromkeys(["dots", "ldots"], "…")
_HEADINGS = ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "frametitle"]
_ROLES = {"title": Role.TITLE} | dict.fromkeys(_HEADINGS, Role.HEADING)
_LAYOUTS = ("tabular", "longtable", "array", "minipage", "multicols", "subfigure", "wrapfigure")
_QUOTATIONS = ("quote", "quotation")
# Commands whose arguments are not printed as prose: all of them, or only the first.
_REFERENCE = re.compile(r"[A-Za-z]*cite[a-z]*|(?:auto|c|C|eq|name|page|v)?ref|url|frac")
_SILENT = re.compile(
    r"""(?:re)?new(?:command|environment|theorem)|providecommand|DeclareMathOperator|def|label|index
    |documentclass|usepackage|input|include(?:graphics)?|bibliography(?:style)?|[hv]space|color
    |set(?:length|counter)|(?:this)?pagestyle|author|affiliation|address|email|date|thanks""",
    re.VERBOSE,
)
_FIRST_SILENT = ("href", "textcolor", "colorbox")
_BRACE = re.compile(r"\\.|[{}]|\n\n|\Z", re.DOTALL)
_NEXT_ARGUMENT = re.compile(r"(?:#\d|\[[^\[\]]*+\]){0,12}+\{")
_PARAGRAPH_END = re.compile(r"\n[ \t]*+\n")
_SPACES = re.compile(r"[ \t][ \t]+")
_COMMAND = re.compile(r"\\([A-Za-z]++)")
_SHORT_FORMULA_CHARS = 3


def looks_like_latex(value: str) -> bool:
    return shows(value, "\\", _SIGN) or shows(value, "$", _FORMULA_SIGN)


def without_formulas(text: str) -> str:
    """Prose without the formulas that a script would have typeset on its page."""
    return _FORMULA_IN_PROSE.sub(
        lambda found: FORMULA if _COMMAND.search(found[0]) else found[0], text
    )


def read_latex(value: str) -> list[Block]:
    if not _STRUCTURE.search(value):
        # Text with a few commands in it, where "%" is a percent sign that nobody escaped.
        return merged(_Printer(value).paragraphs)
    preamble, _, body = _COMMENT.sub("", value).rpartition("\\begin{document}")
    title = [part for part in _Printer(preamble).paragraphs if part[0] is Role.TITLE]
    return merged(
        (role, text if role is Role.CODE else text.replace("\n", " "))
        for role, text in title + _Printer(body.partition("\\end{document}")[0]).paragraphs
    )


class _Printer:
    """One pass over the source. Unknown commands vanish and leave their arguments."""

    def __init__(self, source: str) -> None:
        self.paragraphs: list[tuple[Role, str]] = []
        self._source, self._at = source, 0
        self._pieces: list[str] = []
        self._role = Role.PROSE
        self._depth = 0
        self._heading_depth: int | None = None
        for start in _TOKEN_START.finditer(source):
            if start.start() < self._at or not (token := _TOKEN.match(source, start.start())):
                continue
            self._pieces.append(source[self._at : token.start()])
            self._at = token.end()
            printed = self._printed(token)
            self._pieces.append(printed)
        self._pieces.append(source[self._at :])
        self._turn_to(Role.PROSE)

    def _turn_to(self, role: Role) -> None:
        texts = _PARAGRAPH_END.split("".join(self._pieces))
        self.paragraphs += [(self._role, _SPACES.sub(" ", text).strip()) for text in texts]
        self._pieces, self._role = [], role

    def _printed(self, token: re.Match[str]) -> str:
        if token["command"]:
            return self._command(token["command"], bool(token["opens"]))
        if token["formula"]:
            return self._formula(token)
        if token["raw"]:
            if re.match(_LISTINGS, token["raw"]):
                self._turn_to(self._role)
                self.paragraphs.append((Role.CODE, token["body"].strip("\n")))
            return BREAK
        if token["environment"]:
            if token["edge"] == "begin" and token["environment"].startswith(_LAYOUTS):
                self._skip_arguments()
            if token["environment"] in _QUOTATIONS:
                self._turn_to(Role.QUOTATION if token["edge"] == "begin" else Role.PROSE)
            return BREAK
        if token["accent"]:
            letter = token["letter"] or token["bare"]
            return unicodedata.normalize("NFC", letter + _ACCENTS[token["accent"]])
        if token["symbol"]:
            return _SYMBOLS.get(token["symbol"], token["symbol"])
        if token[0] in "{}":
            self._depth += 1 if token[0] == "{" else -1
            if self._depth == self._heading_depth:
                self._heading_depth = None
                self._turn_to(Role.PROSE)
        return token["verbatim"] or _MARKS.get(token[0], "")

    def _command(self, name: str, opens: bool) -> str:
        is_reference = _REFERENCE.fullmatch(name)
        if is_reference or _SILENT.fullmatch(name):
            if opens:
                self._skip_argument()
            elif defined := _COMMAND.match(self._source, self._at):  # As in \def\name{...}.
                self._at = defined.end()
            self._skip_arguments()
            return FORMULA if is_reference else ""
        if opens and name in _FIRST_SILENT:
            self._skip_argument()
        elif opens:
            if name in _ROLES:
                self._turn_to(_ROLES[name])
                self._heading_depth = self._depth
            self._depth += 1
        return _WORDS.get(name) or _greek(name)

    def _skip_arguments(self) -> None:
        while argument := _NEXT_ARGUMENT.match(self._source, self._at):
            self._at = argument.end()
            self._skip_argument()

    def _skip_argument(self) -> None:
        """An argument that is never closed ends with its paragraph."""
        depth = 1
        for brace in _BRACE.finditer(self._source, self._at):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth or not brace[0].strip():
                self._at = brace.start() if depth else brace.end()
                return

    def _formula(self, token: re.Match[str]) -> str:
        """A short formula that is part of a word is kept, as in "$k$-means" and "CO$_2$"."""
        before = self._source[token.start() - 1 : token.start()]
        if before.isalnum() or self._source.startswith("-", token.end()):
            text = _COMMAND.sub(lambda command: _greek(command[1]), token[0])
            text = re.sub(r"[$_^{}]|\\[()]", "", text)
            if text.isalnum() and len(text) <= _SHORT_FORMULA_CHARS:
                return text
        return FORMULA


def _greek(name: str) -> str:
    """The letter that a command names, or nothing."""
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")  # Unicode's spelling.
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {letter}")
    except KeyError:
        return ""
