"""Secrets that a name announces: the value that is given to it, or else one nearby that looks the part."""

import re
from collections.abc import Iterator
from itertools import islice

from memtool.text.secrets import names, values
from memtool.text.secrets.names import HINT, KEY, LOGIN, PASSWORD
from memtool.text.secrets.values import PASSWORD_OR_KEY, Span, word_set

# What leads from a name to its value. Each begins after whatever closes the name.
_ASSIGNS = (
    r"""[\\"'`*\])]{0,4}(?:"""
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
_CODE = r"^[&*!@$]?(?:[A-Za-z_]+|\w+[._][\w.?]+)[(\[{<]|^[(\[{]|->|::|^[&*@:!][A-Za-z_.]+$"
_NO_VALUES = word_set(
    "true false yes no on off none null nil undefined empty string str text int bool bytes any varchar required"
    " wrong correct incorrect invalid valid right same different unknown weak strong long short fine ok good bad blank"
    " set reset gone lost new old secret secure safe sensitive hidden the a an it this that there here not todo tbd"
    " optional await include omit falsch richtig leer geheim"
)
_PROSE = word_set(
    "the a an in on at to of for from is are be was it my your our see ask as and or not no with same must should"
    " der die das im ist nicht siehe wie"
)
_PLACES_AN_ID = ("in", "at", "of", "from", "since", "by", "for", "on", "after", "before", "and")
_REACH, _WORDS_AFTER = 300, 14
_LONGEST_VALUE = 256


def announced(text: str, named: list[tuple[int, int, str]], certain_only: bool) -> Iterator[Span]:
    text, done, searched = _plain(text), 0, dict[str, int]()
    for start, end, sort in named:
        if start < done:
            continue
        if given := _given(text, start, end, sort):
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


def _plain(text: str) -> str:
    """At the same length, with plain quotation marks, and with spaces for the scripts that set none between words."""
    if text.isascii():
        return text
    for typeset, plain in zip("“”„«»‘’：", '"""""\'\':', strict=True):
        text = text.replace(typeset, plain)
    return re.sub("[\u3000-\uffef]", " ", text) if max(text) >= "\u3000" else text


def _given(text: str, start: int, end: int, sort: str) -> Span | None:
    """The value of an assignment, a header, an element, a flag, a call or a plain sentence."""
    name, after = text[start:end], text[end : end + _LONGEST_VALUE]
    if sort != HINT and after[:1] in "(= " and "(" in after[:4] and (call := re.match(_TWO_ARGUMENTS, after)):
        is_secret = values.is_chosen(call[1]) or (sort == KEY and not values.is_something_else(call[1]))
        return (end + call.start(1), end + call.end(1), PASSWORD_OR_KEY, False) if is_secret else None
    if sort == LOGIN:
        return None
    assigns = re.match(_ASSIGNS, after)
    if not (link := assigns or re.match(_SAYS, after) or re.match(r"[ \t]+|\((?=[\"'])", after)):
        return None
    scheme = re.match(_SCHEME, after[link.end() :])
    begin, stop, is_quoted = _value_at(text, end + link.end() + (scheme.end() if scheme else 0))
    value, rest = text[begin:stop], text[stop : stop + 80].partition("\n")[0]
    if values.is_stand_in(value) or (not is_quoted and _is_code(value)):
        return None
    is_explicit = bool(assigns) or name.startswith("-")
    is_said = is_explicit or bool(link[0].strip()) or name.lower() == "bearer"
    is_expected = sort == PASSWORD or (sort == KEY and is_said)
    if values.is_generated(value) or (values.is_chosen(value) if is_expected else values.is_strong(value)):
        is_certain = is_said and _is_named_plainly(name, sort) and len(value) >= (6 if name.isupper() else 8)
        return begin, stop, PASSWORD_OR_KEY, is_certain
    if sort == HINT:
        return None
    is_variable = bool(assigns) and name.isupper() and link[0] == "="
    if value.isdigit():
        is_secret = len(value) >= (4 if sort == PASSWORD else 8)
        return (begin, stop, PASSWORD_OR_KEY, is_said and len(value) >= 8) if is_secret else None
    is_directive = sort == PASSWORD and "_" in name and not rest and not text[max(0, start - 1) : start].strip()
    if not (is_said or is_quoted or is_directive) or not _is_literal(value, is_quoted or is_variable, sort):
        return None
    if sort == KEY and not is_variable and (len(value) < 8 or not is_explicit):
        return None
    if is_quoted or is_variable or name.startswith("-") or link[0].endswith((">", "[")):
        return begin, stop, PASSWORD_OR_KEY, is_variable and len(value) >= 8 and not names.sort_of(value)
    return _plain_words(begin, value, rest, link[0]) if sort == PASSWORD or not rest.strip() else None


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


def _is_code(value: str) -> bool:
    """A call, an index or a reference. A generated password may have a bracket in it too."""
    return bool(re.search(_CODE, value[:_LONGEST_VALUE])) and not re.search(r"[!@#%^]\w", value[1:])


def _is_literal(value: str, is_delimited: bool, sort: str) -> bool:
    """Not a type, a state, a label, or the name of the variable that holds the secret."""
    words = values.parts_of(value)
    if len(value) < 4 or not words or value.lower() in _NO_VALUES or (" " in value and not _PROSE.isdisjoint(words)):
        return False
    is_a_name = bool(names.sort_of(value)) and (not is_delimited or len(words) == 1 or value.isupper())
    is_plain = is_delimited and "/" not in value and (sort == PASSWORD or "." not in value)
    return not is_a_name and (is_plain or not values.is_something_else(value))


def _plain_words(start: int, value: str, rest: str, link: str) -> Span | None:
    """A password of letters alone ends its clause. More words make a passphrase, unless they read as a sentence."""
    more = re.match(r"(?: [a-z]+){2,23}(?=\.?\s*$)", rest)
    if more and _PROSE.isdisjoint([value.lower(), *more[0].split()]):
        return start, start + len(value) + more.end(), PASSWORD_OR_KEY, False
    is_listed = rest[:1] in (",", ")", ";") and link.strip() in ("=", ":")
    is_code = is_listed or link.endswith("==") or (link.endswith("= ") and ("_" in value or not value.islower()))
    is_state = value.endswith(("ed", "ing", "ly"))
    is_last = link == "=" or not re.match(r" +(?!(?:and|but|if|so|und) )\w", rest)
    if is_code or is_state or not is_last:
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
    """`key` often names a row or a setting, whereas a token that looks like a secret is one."""
    return sort != HINT or name.lower().endswith(("token", "secret"))


def _nearby(text: str, start: int, end: int, sort: str) -> Iterator[Span]:
    """Later in the line, or alone on the next; or before the name, as in "X is the password"."""
    line, _, following = text[end : end + _REACH].partition("\n")
    if sort != LOGIN and (alone := re.match(r"\s*(?:```\w*\s+)?[\"'`]?\S+[ \t\r]*(?:\n|$)", following)):
        line += f"\n{alone[0]}"
    words = [(end + word.start(), word[0]) for word in islice(re.finditer(_WORD, line), _WORDS_AFTER)]
    before = text[max(0, start - 160) : start]
    if sort != LOGIN and (said := re.search(r"\S (?:is|as|ist) (?:[a-zA-Z]+ ){1,4}$", before[-60:])):
        ahead = before[: len(before) - len(said[0]) + 1].rstrip("\"'`")
        words += [(start - len(before) + word.start(), word[0]) for word in re.finditer(_WORD, ahead)][-1:]
    is_cookie = text[start:end].lower().endswith("cookie")
    # What follows "user" at once is the user's name.
    for position, word in words[1:] if sort == LOGIN and "user" in text[start:end].lower() else words:
        value = word.strip("*").rstrip(".?")
        position += word.find(value)
        if len(value) < 6 or value.isalpha() or (values.is_labelled_as_id(text, position) and not is_cookie):
            continue
        if _looks_the_part(text, position, value, sort):
            yield position, position + len(value), PASSWORD_OR_KEY, False


def _looks_the_part(text: str, start: int, value: str, sort: str) -> bool:
    before, after = text[max(0, start - 12) : start], text[start + len(value) : start + len(value) + 1]
    if after == "(" or value.startswith("//") or before.endswith("\\"):
        return False
    if values.is_hex(value):
        is_placed = before.rstrip(" `(").rpartition(" ")[2] in _PLACES_AN_ID
        return sort != LOGIN and len(value) >= 20 and not is_placed and values.is_generated(value)
    if sort == PASSWORD:
        return values.is_strong(value) or values.is_generated(value) or (value.isalnum() and values.is_chosen(value))
    return values.is_strong(value) or (sort != LOGIN and values.is_generated(value))
