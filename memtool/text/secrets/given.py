"""The value that is given to a name: in an assignment, a header, an element, a flag, a call or a sentence."""

import re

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
_TWO_ARGUMENTS = r"""(?: ?= ?)?[(\[](?:[^()\n]{0,100}, ?)?["'][^"'\n]{1,64}["'], ?["']([^"'\n]{3,128})["'][)\]]"""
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
_NAMES = word_set("password passwd passwort passphrase pass pwd pw psk secret token key auth credentials creds")
_IN_CODE = word_set("self this args config cfg conf settings env options opts params input form data req value get")
_LONGEST_VALUE = 256


def given_to(text: str, start: int, end: int, sort: str) -> Span | None:
    """The secret, if it is one, that the name between `start` and `end` is given."""
    secret = _last_argument(text, start, end)
    if secret is None and sort != LOGIN:
        secret = _assigned(text, start, end, sort)
    if secret is None:
        return None
    begin, stop, kind, is_certain = secret
    # Of a long value only the beginning was judged.
    rest = re.compile(_BARE).match(text, stop) if stop - begin > _LONGEST_VALUE - 8 else None
    return begin, rest.end() if rest else stop, kind, is_certain


def _assigned(text: str, start: int, end: int, sort: str) -> Span | None:
    name, after = text[start:end], text[end : end + _LONGEST_VALUE]
    assigns = re.match(_ASSIGNS, after)
    link = assigns or re.match(_SAYS, after) or re.match(r"[ \t]+|\((?=[\"'])", after)
    if not link:
        return None
    scheme = re.match(_SCHEME, after[link.end() :])
    begin, stop, is_quoted = _value_at(text, end + link.end() + (scheme.end() if scheme else 0))
    value, is_flag = text[begin:stop], name.startswith("-")
    is_said = is_flag or bool(link[0].strip()) or name.lower() == "bearer"
    is_expected = sort == PASSWORD or (sort == KEY and is_said)
    is_scrambled = is_expected and values.is_scrambled(value)
    if not is_scrambled and (values.is_stand_in(value) or (not is_quoted and re.search(_CODE, value))):
        return None
    # A link to a meeting carries its `pwd`.
    is_in_a_link = name == "pwd" and text[start - 1 : start] in ("?", "&")
    is_plain = is_said and not is_in_a_link and is_named_plainly(name, sort)
    is_like_a_password = values.is_chosen if is_expected else values.is_strong
    if is_scrambled or values.is_generated(value) or is_like_a_password(value):
        is_certain = is_plain and len(value) >= (6 if name.isupper() else 8)
        return begin, stop, PASSWORD_OR_KEY, is_certain
    if is_expected and value.isdigit() and len(value) >= (4 if sort == PASSWORD else 8):
        return begin, stop, PASSWORD_OR_KEY, is_plain and len(value) >= 8
    # What is left reads as words, so it counts only where code and prose are unlikely.
    is_variable = link[0] == "=" and name.isupper()
    is_setting = is_variable or (link[0] == "=" and text[start - 1 : start] in (";", ".", "&", "?"))
    is_delimited = is_quoted or is_flag or is_setting or link[0].endswith((">", "["))
    if sort == HINT or not is_literal(value, is_delimited, sort):
        return None
    if sort == KEY and not is_variable and (len(value) < 8 or not (assigns or is_flag)):
        return None
    if is_delimited:
        return begin, stop, PASSWORD_OR_KEY, is_variable and len(value) >= 8 and not names.sort_of(value)
    rest = text[stop : stop + 160].partition("\n")[0]
    is_directive = "_" in name and not rest and not text[max(0, start - 1) : start].strip()
    return _plain_words(begin, value, rest, link[0]) if is_said or is_directive or is_passphrase(value) else None


def _last_argument(text: str, start: int, end: int) -> Span | None:
    """The secret in a call such as `login("name", "password")`."""
    call = re.match(_TWO_ARGUMENTS, text[end : end + _LONGEST_VALUE]) if "(" in text[end : end + 4] else None
    if not call:
        return None
    is_login = any(word in text[start:end].lower() for word in ("login", "auth", "cred"))
    if values.is_chosen(call[1]) or (is_login and not values.is_stand_in(call[1])):
        return end + call.start(1), end + call.end(1), PASSWORD_OR_KEY, False
    return None


def _value_at(text: str, start: int) -> tuple[int, int, bool]:
    """The start and end of the value at a place, and whether it is in quotation marks."""
    if quoted := re.compile(_QUOTED).match(text, start):
        return *quoted.span(2), True
    if text.startswith(("'", '"', "`"), start):
        start += 1
    if not (bare := re.compile(_BARE).match(text, start, start + _LONGEST_VALUE)):
        return start, start, False
    value = bare[0].rstrip(".,;:")
    for opening, closing in ("()", "[]", "{}"):
        if opening not in value:
            value = value.rstrip(f"{closing}.,;")
    return start, start + len(value), False


def is_literal(value: str, is_delimited: bool, sort: str) -> bool:
    """Whether it is no type, state, label or path, and not the name of the variable that holds the secret."""
    words = values.parts_of(value)
    if len(value) < 4 or not words or value.lower() in _NO_VALUES or (" " in value and not _PROSE.isdisjoint(words)):
        return False
    if is_delimited:
        is_a_name = value.lower() in _NAMES or (value.isupper() and bool(names.sort_of(value)))
    else:
        is_a_name = not _NAMES.isdisjoint(words) or not _IN_CODE.isdisjoint(words)
    may_be_a_file = "/" in value or (sort != PASSWORD and "." in value) or value[0].isdigit() or value[0] == "-"
    return not is_a_name and not (may_be_a_file and values.is_something_else(value))


def _plain_words(start: int, value: str, rest: str, link: str) -> Span | None:
    """A password of letters alone, which ends its clause, or a passphrase, unless it reads as a sentence."""
    more = re.match(r"(?: [a-z]+){2,23}(?=\.?\s*$)", rest)
    if more and _PROSE.isdisjoint([value.lower(), *more[0].split()]):
        return start, start + len(value) + more.end(), PASSWORD_OR_KEY, False
    is_code = link.endswith("==") or (rest[:1] in (",", ")", ";") and link.strip() in ("=", ":"))
    is_state = link.strip() != "=" and re.search(r"(?:[^e]ed|ing|ly|tzt)$", value)
    is_last = link == "=" or is_passphrase(value) or not re.match(r"\W{0,2} +(?!(?:and|but|if|so|und) )\w", rest)
    if is_code or (is_state and not is_passphrase(value)) or not (is_last or rest[0] in ".,"):
        return None
    return start, start + len(value), PASSWORD_OR_KEY, len(value) >= 14 and value.isalpha() and value.islower()


def is_named_plainly(name: str, sort: str) -> bool:
    """Whether the name can hardly mean anything else, as a key, a boarding pass or a meeting's passcode can."""
    if sort == HINT:
        return name.lower().endswith("token")
    return " " not in name and name.lower() not in ("pass", "passe", "pin", "passcode", "clave")


def is_passphrase(value: str) -> bool:
    """Whether it is three words or more, joined, that say nothing about passwords."""
    words = values.parts_of(value)
    is_joined = len(words) >= 3 and value[0].isalpha() and "/" not in value and not value.isupper()
    return is_joined and _PROSE.isdisjoint(words) and _NAMES.isdisjoint(words)
