"""A mail's own words and quotations, without its headers, greeting and signature."""

import re
from itertools import groupby

from es_kw.markup.blocks import Block, Role, merged
from es_kw.markup.signs import shows

_FROM = "From|Von|De|Da|Van|差出人|送信者"
_SUBJECT = "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|件名"
_OTHER_HEADERS = """To|Cc|Bcc|Sent|Date|Importance|Attachments|Received|Newsgroups|Organization
    |Lines|References|Sender|Path|An|Gesendet|Datum|À|A|Envoyé|Para|Enviado(?:[ ]el)?|Fecha|Data
    |Inviato|Aan|Verzonden|宛先|送信日時|日時|[A-Z][A-Za-z]*+(?:-[A-Za-z]++)++"""
_SIGN_OFFS = """(?:(?:Best|Kind|Warm|Warmest|With[ ](?:best|kind))[ ](?:[Rr]egards|[Ww]ishes)
    |Regards|Cheers|Sincerely(?:[ ]yours)?|Yours[ ](?:sincerely|faithfully|truly)|All[ ]the[ ]best
    |Thanks[ ](?:and|&)[ ][Rr]egards|Mit[ ]freundlichen[ ]Grüßen|(?:Viele|Beste)[ ]Grüße
    |(?:Bien[ ]c|C)ordialement|Saludos(?:[ ]cordiales)?|Atentamente|Atenciosamente
    |Cordiali[ ]saluti|Met[ ]vriendelijke[ ]groet(?:en)?)[,.!]?
    |(?:Best|Thanks|Thank[ ]you|Many[ ]thanks|Thanks[ ]in[ ]advance),"""
_CLIENTS = """Sent[ ](?:from[ ](?:my|Mail|Outlook|Yahoo)|with[ ]Proton|via[ ]the[ ]Samsung)
    |Get[ ]Outlook[ ]for|Von[ ]meinem[ ](?:iP|Samsung)|Envoyé[ ]de[ ]mon
    |Enviado[ ](?:desde[ ]mi|do[ ]meu)|Inviato[ ]da[ ]i
    |Verzonden[ ]vanaf[ ]mijn|iPhoneから送信"""
PHONES = ("iPhone", "iPad")
_GREETINGS = ("Hi", "Hello", "Hey", "Dear", "Hallo", "Bonjour", "Hola", "Sehr geehrt")
_HEADER_SIGN = re.compile(rf"(?m)^\*?(?:{_FROM}|{_SUBJECT}) ?:")
_HEADER_ENDS = (" ", *_FROM.split("|"), *_SUBJECT.split("|"))
_QUOTE_SIGN = re.compile(
    # The first of several quoted lines, or one that follows a blank line or "wrote:".
    r">(?<!.>)(?:(?<![^\n:]\n>)|(?=.*+\n>))[ >]*+[^\W\d][\w ]"
)
_ENDING_SIGN = re.compile(rf"\n(?:--[ ]?\n|{_CLIENTS}|(?:{_SIGN_OFFS})[ ]*+\n)", re.VERBOSE)
_HEADER_COLONS = 8  # A header is looked for before so many colons.
_LONG_MAIL_CHARS = 5000
_TAIL_CHARS = 300  # Room for a signature.

_QUOTE_MARKS = re.compile(r"[ ]{0,3}>(?:[ ]?>)*+[ ]?")
_HEADER = re.compile(
    rf"\*?(?:(?P<sender>{_FROM})|(?P<subject>{_SUBJECT})|(?i:CC|BCC)|{_OTHER_HEADERS})[ ]?[:：]\*?",
    re.VERBOSE,
)
_REPLY_MARKS = re.compile(r"(?:\s*+(?:(?:re|fwd?|aw|wg|tr|rv) ?:|\[[^\]]*+\]))*+", re.IGNORECASE)
_SIGN_OFF = re.compile(_SIGN_OFFS, re.VERBOSE)
_BOILERPLATE = re.compile(
    rf"""(?:{_CLIENTS}).{{0,40}}
    |-{{2,}}+[ ]?(?i:original|forwarded|ursprüngliche|weitergeleitete|mensa[jg]e|messag).{{0,80}}--
    |Begin[ ]forwarded[ ]message:|[_=-]{{10,}}+|\[(?:cid|image):[^\]]*+\]
    |(?:Hi|Hello|Hey|Dear|Hallo|Bonjour|Hola|Sehr[ ]geehrter?)(?:[ ][\w.]++){{0,3}}[,:!]""",
    re.VERBOSE,
)
_WROTE = re.compile(
    r"(?:wrote|writes|a écrit|escribió|escreveu|ha scritto) ?:$|\b(?:schrieb|schreef)\b.*:$"
)
_DATED = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|In article) .*\d")
_NOTICE = re.compile(
    r"""intended[ ](?:recipient|(?:solely|only)[ ]for)|received[ ]this[ ](?:e-?mail|message)[ ]
    (?:in[ ]error|because|by[ ]mistake)|to[ ]unsubscribe|is[ ]confidential[ ]and""",
    re.VERBOSE | re.IGNORECASE,
)
_NOTICE_START = re.compile(r"\W*+(?:this|the information|if you|you rec|to uns|confid|discl)", re.I)
_FLATTENED = re.compile(
    r"(?:-----Original Message----- )?\bFrom: .{1,400}? Subject: (?:(?i:re|fwd?): )*+"
    r"|Sent from my iP\w++"
)
_LONGEST_ATTRIBUTION = 200
_SIGNATURE_LINES, _SIGNATURE_WIDTH = 12, 80
_SENTENCE_WORDS = 5  # So many words in lower case make a line a sentence; two fewer with a stop.


def is_mail(text: str) -> bool:
    if "\n" not in text:  # It may have lost its line ends.
        return text.endswith(PHONES) or (text.find(":") < text.rfind(":") and " Subject: " in text)
    if (">" in text and shows(text, ">", _QUOTE_SIGN)) or (":" in text and _has_header(text)):
        return True
    if text.startswith(_GREETINGS) or ("@" in text and len(text) < _LONG_MAIL_CHARS):
        return _ENDING_SIGN.search(text) is not None
    ends_short = text.find("\n", -_SIGNATURE_WIDTH, -2) >= 0
    return ends_short and _ENDING_SIGN.search(text, len(text) - _TAIL_CHARS) is not None


def _has_header(text: str) -> bool:
    colon = -1
    for _ in range(_HEADER_COLONS):
        if (colon := text.find(":", colon + 1)) < 0:
            break
        if text.endswith(_HEADER_ENDS, 0, colon) and _HEADER_SIGN.match(
            text, text.rfind("\n", 0, colon) + 1
        ):
            return True
    return False


def read_mail(text: str) -> list[Block]:
    if "\n" not in text:
        text = _FLATTENED.sub("\n\n", text)
    parts: list[tuple[Role, str]] = []
    subjects: dict[str, None] = {}
    for depth, run in groupby(map(_unquoted, text.split("\n")), key=lambda line: line[0]):
        for message in _messages([line for _, line in run], subjects):
            role = Role.QUOTATION if depth else Role.PROSE
            paragraphs = "\n".join(_without_signature(message)).split("\n\n")
            parts += [(role, part.strip("\n")) for part in paragraphs if not _is_notice(part)]
    headings = [(Role.HEADING, subject) for subject in subjects]
    return merged(headings + parts) or [Block(Role.PROSE, text)]


def _unquoted(line: str) -> tuple[int, str]:
    marks = _QUOTE_MARKS.match(line)
    return (marks[0].count(">"), line[marks.end() :].rstrip()) if marks else (0, line.rstrip())


def _messages(lines: list[str], subjects: dict[str, None]) -> list[list[str]]:
    """The lines between headers and attributions. Each subject is noted once."""
    messages: list[list[str]] = [[]]
    at = 0
    while at < len(lines):
        line, end = lines[at].strip(), at + 1
        if _HEADER.match(line):
            end, subject = _headers(lines, at)
            if subject is None:
                messages[-1] += lines[at:end]
            else:
                subjects[subject] = None
                messages.append([])
        elif _is_attribution(line):
            messages.append([])
        elif end < len(lines) and _DATED.match(line[:40]) and _is_wrapped(line, lines[end]):
            messages.append([])
            end += 1
        else:
            messages[-1].append("" if _BOILERPLATE.fullmatch(line) else lines[at])
        at = end
    return messages


def _is_attribution(line: str) -> bool:
    """As in "On 4 March 2024, Pat <pat@example.org> wrote:"."""
    if len(line) > _LONGEST_ATTRIBUTION or not _WROTE.search(line):
        return False
    return "@" in line or bool(_DATED.match(line)) or line.count(" ") <= 3


def _is_wrapped(line: str, following: str) -> bool:
    return line[-1] not in ".!?" and _is_attribution(f"{line} {following}")


def _headers(lines: list[str], at: int) -> tuple[int, str | None]:
    """Where a run of header-like lines ends, and its subject. None if they are not a mail's."""
    subject, has_sender, has_address, count = None, False, False, 0
    while at < len(lines):
        line = lines[at].strip()
        if header := _HEADER.match(line):
            count += 1
            has_sender |= bool(header["sender"])
            has_address |= "@" in line
            if header["subject"]:
                subject = _REPLY_MARKS.sub("", line[header.end() :], count=1).strip()
        elif line:
            if lines[at][0] not in " \t" and not line.endswith((">", ">,", ">;")):
                break  # It is not the rest of a folded header.
        elif at + 1 == len(lines) or not _HEADER.match(lines[at + 1]):
            break
        at += 1
    is_mail = count > 1 and (has_address or subject is not None) and (has_sender or bool(subject))
    return at, (subject or "") if is_mail else None


def _without_signature(lines: list[str]) -> list[str]:
    kept, at = [], 0
    while at < len(lines):
        line = lines[at].strip()
        at += 1
        if line != "--" and not _SIGN_OFF.fullmatch(line):
            kept.append(lines[at - 1])
            continue
        last = min(at + _SIGNATURE_LINES, len(lines))
        is_delimited = line == "--" and not any(lines[last : last + _SIGNATURE_LINES])
        while at < last and (is_delimited or _may_be_signature(lines[at])):
            at += 1
        kept.append("")
    return kept


def _may_be_signature(line: str) -> bool:
    words = line.split()
    in_lower_case = sum(word.isalpha() and word.islower() for word in words)
    is_sentence = in_lower_case >= _SENTENCE_WORDS - 2 * line.endswith((".", "?"))
    return len(line) <= _SIGNATURE_WIDTH and not is_sentence and not line.startswith(("PS", "P.S"))


def _is_notice(paragraph: str) -> bool:
    return bool(_NOTICE_START.match(paragraph) and _NOTICE.search(" ".join(paragraph.split())))
