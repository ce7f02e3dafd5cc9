"""Secrets that a name announces: the value that is given to it, or else one nearby that looks the part."""

import re
from collections.abc import Iterator

from memtool.text.secrets import names, values
from memtool.text.secrets.names import HINT, KEY, LOGIN, PASSWORD
from memtool.text.secrets.values import PASSWORD_OR_KEY, Span, word_set

# What leads from a name to its value. Each begins after whatever closes the name.
_ASSIGNS = (
    r"""[\\"'`*\])]{0,4}(?:"""
    r"(?:[:{ ]{1,2}\n(?:[^<>\n]{0,80}\n){0,4}?[ \t]{1,40}[Dd]efault {0,20}[:=] )|"  # a parameter's default
    r"(?:(?:: ?| [Aa]s | )&?(?:'static )?[Ss]tr(?:ing)?\??|\[\d*\])?[ \t]{0,40}(?:=>|:=|\?=|<-|={1,3}|:-(?=\w)|:(?!:))"
    r"(?:\*\*(?= ))?[ \t]{0,40}(?:[|>]-?\n[ \t]{1,40})?"
    r"|[^<>\n]{0,60}?\s{1,40}[\"']?(?:[Vv]alue|content|default)[\"']? ?[:=] ?"  # <add key="N" value="V">
    r"|(?: [^<>\n]{1,60})?>(?:<!\[CDATA\[)?(?=[^<\s][^<\n]{0,200}(?:</|\]\]))|</key>\s{0,40}<string>"  # <N>V</N>
    r")"
)
_SAYS = (
    r"(?: (?:for|to|on|of|für|von|de|du) (?:\S{1,40} ){0,3}?\S{1,40})?(?: (?:is|was|ist|lautet|est|es)(?: now)?:?|:) "
)
_SCHEME = r"(?i)[\"']?(?:basic|bearer|token|bot|apikey|api-key|key|digest|ssws|negotiate|ntlm|oauth) (?=\S)"
_QUOTED = r"""[a-zA-Z@]?(\\?["'`])(?:\1\1)?((?:\\[^"'\n]|(?!\1)[^\n]){0,256}+)\1"""
# A bare value ends where the next thing begins: a quotation's end, a tag, an escaped line end, the next setting.
_BARE = r"""(?:(?!["'`](?!\w)|\\[nr"]|</|\]\]>|[;,&][\w. -]{1,30}=)[^\s\0])+"""
_WORD = r"""[^\s\0"'`()\[\]{}<>,;=:|\\]+"""
_TWO_ARGUMENTS = r"""(?: ?= ?)?[(\[](?:[^()\n]{0,100}, ?)?["'][^"'\n]{1,64}["'], ?["']([^"'\n]{3,128})["'][)\]]"""
_NAME_AND_PASSWORD = r"(?:\bis|\bare|\bas|with|sind|:) \S{1,64} / (\S{6,128}?)[.,]?(?!\S)(?! /)"
_ALONE = r"\s*(?:```\w*\s+)?\S+[ \t\r]*(?:\n|$)"
_IS_THE = r"""(?<!\S)["'`]?([^\s"'`]{6,128}+)["'`]? (?:is|as|ist) (?:[a-zA-Z]+ ){1,4}$"""
_CODE = r"^[&*!@$]?(?:[A-Za-z_]+|\w+[._][\w.?]+)[(\[{<]|^[(\[{]|->|::|^[&*@:!][A-Za-z_.]+$"
_NO_VALUES = word_set(
    "true false yes no on off none null nil undefined empty string str text int bool bytes any varchar required"
    " wrong correct incorrect invalid valid right same different unknown weak strong long short fine ok good bad blank"
    " set reset gone lost new old secret secure safe sensitive hidden the a an it this that there here not todo tbd"
    " optional await include omit same-origin falsch richtig leer geheim"
)
_PROSE = word_set(
    "the a an in on at to of for from is are be was it my your our see ask as and or not no with same must should"
    " der die das im ist nicht siehe wie"
)
_IN_CODE = word_set("self this args config cfg conf settings env options opts params input form data req value get")
_SAYS_WHERE = word_set("in at of since by for für on after before")
"""What follows is a commit, a machine or a network."""
_REACH, _WORDS_AFTER = 300, 14
_LONGEST_VALUE = 256


def announced(text: str, named: list[tuple[int, int, str]], certain_only: bool) -> Iterator[Span]:
    text, done, searched = _plain(text), 0, dict[str, int]()
    for start, end, sort in named:
        if start < done:
            continue
        if given := _last_argument(text, start, end) or (sort != LOGIN and _given(text, start, end, sort)):
            begin, done, kind, is_certain = given
            # Only its beginning was judged, if it is long.
            if done - begin > _LONGEST_VALUE - 8 and (whole := re.compile(_BARE).match(text, done)):
                done = whole.end()
            yield begin, done, kind, is_certain
            continue
        if sort != LOGIN:
            yield from _in_column(text, start, end, sort)
        if not certain_only and end > searched.get(sort, 0):
            # A run of names shares one look around.
            searched[sort] = end + 24
            yield from _nearby(text, start, end, sort)
            yield from _said_before(text, start, sort) if sort != LOGIN else ()


def _plain(text: str) -> str:
    """At the same length, with plain quotation marks, and with spaces for the scripts that set none between words."""
    if text.isascii():
        return text
    for typeset, plain in zip("“”„«»‘’：", '"""""\'\':', strict=True):
        text = text.replace(typeset, plain)
    return re.sub("[\u3000-\uffef]", " ", text) if max(text) >= "\u3000" else text


def _given(text: str, start: int, end: int, sort: str) -> Span | None:
    """The value of an assignment, a header, an element, a flag or a plain sentence."""
    name, after = text[start:end], text[end : end + _LONGEST_VALUE]
    assigns = re.match(_ASSIGNS, after)
    if not (link := assigns or re.match(_SAYS, after) or re.match(r"[ \t]+|\((?=[\"'])", after)):
        return None
    scheme = re.match(_SCHEME, after[link.end() :])
    begin, stop, is_quoted = _value_at(text, end + link.end() + (scheme.end() if scheme else 0))
    value, is_flag = text[begin:stop], name.startswith("-")
    is_said = is_flag or bool(link[0].strip()) or name.lower() == "bearer"
    is_expected = sort == PASSWORD or (sort == KEY and is_said)
    if not (is_scrambled := is_expected and values.is_scrambled(value)) and (
        values.is_stand_in(value) or (not is_quoted and re.search(_CODE, value))
    ):
        return None
    # A link to a meeting carries its `pwd`.
    is_in_a_link = name == "pwd" and text[start - 1 : start] in ("?", "&")
    is_plain = is_said and not is_in_a_link and _is_named_plainly(name, sort)
    if is_scrambled or values.is_generated(value) or (values.is_chosen if is_expected else values.is_strong)(value):
        is_certain = is_plain and len(value) >= (6 if name.isupper() else 8)
        return begin, stop, PASSWORD_OR_KEY, is_certain
    if is_expected and value.isdigit() and len(value) >= (4 if sort == PASSWORD else 8):
        return begin, stop, PASSWORD_OR_KEY, is_plain and len(value) >= 8
    # What is left reads as words, so it counts only where code and prose are unlikely.
    is_variable = link[0] == "=" and name.isupper()
    is_setting = is_variable or (link[0] == "=" and text[start - 1 : start] in (";", ".", "&", "?"))
    is_delimited = is_quoted or is_flag or is_setting or link[0].endswith((">", "["))
    if sort == HINT or not _is_literal(value, is_delimited, sort):
        return None
    if sort == KEY and not is_variable and (len(value) < 8 or not (assigns or is_flag)):
        return None
    if is_delimited:
        return begin, stop, PASSWORD_OR_KEY, is_variable and len(value) >= 8 and not names.sort_of(value)
    rest = text[stop : stop + 160].partition("\n")[0]
    is_directive = "_" in name and not rest and not text[max(0, start - 1) : start].strip()
    return _plain_words(begin, value, rest, link[0]) if is_said or is_directive or _is_passphrase(value) else None


def _last_argument(text: str, start: int, end: int) -> Span | None:
    """Of a call such as `login("name", "password")`."""
    if "(" not in text[end : end + 4] or not (call := re.match(_TWO_ARGUMENTS, text[end : end + _LONGEST_VALUE])):
        return None
    is_login = any(word in text[start:end].lower() for word in ("login", "auth", "cred"))
    if values.is_chosen(call[1]) or (is_login and not values.is_stand_in(call[1])):
        return end + call.start(1), end + call.end(1), PASSWORD_OR_KEY, False
    return None


def _value_at(text: str, start: int) -> tuple[int, int, bool]:
    """Its start and end, and whether it is in quotation marks."""
    if quoted := re.compile(_QUOTED).match(text, start):
        return *quoted.span(2), True
    start += text[start : start + 1] in ("'", '"', "`")
    if not (bare := re.compile(_BARE).match(text, start, start + _LONGEST_VALUE)):
        return start, start, False
    value = bare[0].rstrip(".,;:")
    for opening, closing in ("()", "[]", "{}"):
        value = value.rstrip(f"{closing}.,;") if opening not in value else value
    return start, start + len(value), False


def _is_literal(value: str, is_delimited: bool, sort: str) -> bool:
    """Not a type, a state, a label, a path, or the name of the variable that holds the secret."""
    words = values.parts_of(value)
    if len(value) < 4 or not words or value.lower() in _NO_VALUES or (" " in value and not _PROSE.isdisjoint(words)):
        return False
    if is_delimited:
        is_a_name = bool(names.sort_of(value)) and (len(words) == 1 or value.isupper())
    else:
        is_a_name = any(names.sort_of(word) or word in _IN_CODE for word in words)
    may_be_a_file = "/" in value or (sort != PASSWORD and "." in value) or value[0].isdigit() or value[0] == "-"
    return not is_a_name and not (may_be_a_file and values.is_something_else(value))


def _plain_words(start: int, value: str, rest: str, link: str) -> Span | None:
    """A password of letters alone ends its clause. More words make a passphrase, unless they read as a sentence."""
    more = re.match(r"(?: [a-z]+){2,23}(?=\.?\s*$)", rest)
    if more and _PROSE.isdisjoint([value.lower(), *more[0].split()]):
        return start, start + len(value) + more.end(), PASSWORD_OR_KEY, False
    is_code = link.endswith("==") or (rest[:1] in (",", ")", ";") and link.strip() in ("=", ":"))
    is_state = link.strip() != "=" and re.search(r"(?:[^e]ed|ing|ly|tzt)$", value)
    is_last = link == "=" or _is_passphrase(value) or not re.match(r"\W{0,2} +(?!(?:and|but|if|so|und) )\w", rest)
    if is_code or (is_state and not _is_passphrase(value)) or not (is_last or rest[0] in ".,"):
        return None
    return start, start + len(value), PASSWORD_OR_KEY, len(value) >= 14 and value.isalpha() and value.islower()


def _in_column(text: str, start: int, end: int, sort: str) -> Iterator[Span]:
    """In a table, only a column's name gives its cells away."""
    _, is_whole, left = ("\n" * (start <= _REACH) + text[max(0, start - _REACH) : start]).rpartition("\n")
    right, has_rows, _ = text[end : end + _REACH].partition("\n")
    separator = right.lstrip(' *"\r')[:1] or next((each for each in "|\t;," if each in left), "")
    if not (is_whole and has_rows and separator) or separator not in "|\t;," or "=" in left + right:
        return
    column, width = left.count(separator), (left + right).count(separator) + 1
    for row in re.compile(r"[^\n]*\n?").finditer(text, end + len(right) + 1):
        cells = row[0].split(separator) if len(row[0]) < 10 * _REACH else []
        value = cells[column].strip().strip("`\"'") if len(cells) == width else None
        if value is None or len(left.rpartition(separator)[2].split()) > 1 or names.sort_of(value[:64]) == sort:
            return
        if values.is_generated(value) or (sort != HINT and values.is_chosen(value)):
            begin = row.start() + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].index(value)
            is_certain = separator == "|" and len(value) >= 8 and _is_named_plainly(text[start:end], sort)
            yield begin, begin + len(value), PASSWORD_OR_KEY, is_certain


def _is_named_plainly(name: str, sort: str) -> bool:
    """Whether the name can hardly mean anything else, as a key, a boarding pass or a meeting's passcode can."""
    if sort == HINT:
        return name.lower().endswith("token")
    return " " not in name and name.lower() not in ("pass", "passe", "pin", "passcode", "clave")


def _nearby(text: str, start: int, end: int, sort: str) -> Iterator[Span]:
    """Later in the line, or alone on the next."""
    name, reach = text[start:end].lower(), text[end : end + _REACH]
    # A value that the reach cuts in two would be half redacted.
    line, _, following = (reach if len(reach) < _REACH else reach.rpartition(" ")[0] or reach).partition("\n")
    is_login = sort == PASSWORD or name.startswith(("cred", "log", "zugang"))
    pair = re.search(_NAME_AND_PASSWORD, line) if is_login and " / " in line else None
    if pair and _is_literal(pair[1], False, PASSWORD):
        yield end + pair.start(1), end + pair.end(1), PASSWORD_OR_KEY, False
    if sort != LOGIN and following and (alone := re.match(_ALONE, following)):
        line += f"\n{alone[0]}"
    # What follows "user" at once is the user's name.
    skipped = 1 if sort == LOGIN and "user" in name else 0
    for position, word in _words_in(line, end)[skipped:_WORDS_AFTER]:
        value = word.strip("*").rstrip(".?")
        position += word.find(value)
        if len(value) < 6 or (value.isalpha() and value[1:].islower()):
            continue
        is_an_id = values.is_labelled_as_id(text, position) and not name.endswith("cookie")
        if not is_an_id and _looks_the_part(text, position, value, sort):
            yield position, position + len(value), PASSWORD_OR_KEY, False


def _said_before(text: str, start: int, sort: str) -> Iterator[Span]:
    """As in "X is the admin password". A plain word counts only if it begins the sentence."""
    offset = max(0, start - 160)
    before = text[offset:start]
    if (" is " in before or " as " in before or " ist " in before) and (said := re.search(_IS_THE, before)):
        value, position = said[1], offset + said.start(1)
        is_first = before[: said.start()].rstrip(" ")[-1:] in ("", "\n", ".", ",", ":")
        is_plain = is_first and sort == PASSWORD and len(value) >= 8 and _is_literal(value, False, sort)
        if is_plain or _looks_the_part(text, position, value, sort):
            yield position, position + len(value), PASSWORD_OR_KEY, False


def _words_in(line: str, offset: int) -> list[tuple[int, str]]:
    """Each with its position, links aside. Punctuation parts words, but not inside a generated password."""
    words = []
    for chunk in re.finditer(r"""[^\s\0"'`]{3,}""", line):
        start, whole = offset + chunk.start(), chunk[0].rstrip(",.")
        if "://" in whole:
            continue
        if re.search(r"[!@#%^&]", whole) and values.is_scrambled(whole):
            words.append((start, whole))
        else:
            words += [(start + word.start(), word[0]) for word in re.finditer(_WORD, chunk[0])]
    return words


def _is_passphrase(value: str) -> bool:
    """Three words or more, joined, that say nothing about passwords."""
    words = values.parts_of(value)
    is_joined = len(words) >= 3 and value[0].isalpha() and "/" not in value and not value.isupper()
    return is_joined and _PROSE.isdisjoint(words) and not any(names.sort_of(word) in (PASSWORD, KEY) for word in words)


def _looks_the_part(text: str, start: int, value: str, sort: str) -> bool:
    before, after = text[max(0, start - 12) : start], text[start + len(value) : start + len(value) + 1]
    if after == "(" or value.startswith("/") or re.match(r"\d+/", value) or before.endswith("\\"):
        return False
    if before.rstrip(" `(").rpartition(" ")[2] in _SAYS_WHERE:
        return False
    if values.is_hex(value):
        return sort != LOGIN and len(value) >= 20 and values.is_generated(value)
    if values.is_scrambled(value) and (sort == PASSWORD or values.has_symbol(value)):
        return True
    if sort == PASSWORD:
        return values.is_chosen(value) or values.is_generated(value) or ("-" in value and _is_passphrase(value))
    return values.is_strong(value) or (sort != LOGIN and values.is_generated(value))
