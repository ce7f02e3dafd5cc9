"""Secrets that are known by a fixed form, or by their place in an address or a command."""

import re
from collections.abc import Iterator

from memtool.text.secrets import values
from memtool.text.secrets.values import PASSWORD_OR_KEY, Span

# Each form has cues that a plain substring search finds, so that most text compiles none of the patterns.
_KEYS = (
    (
        "a private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s\\:,]|-(?!----)){20,}+(?:-----END[A-Z ]+-----)?",
    ),
    ("an AWS access key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})",
    ),
    ("a GitLab token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    (
        "a Slack token",
        ("xox", "xapp-", "hooks.slack"),
        r"\b(?:xox[abeprs]|xapp)-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}",
    ),
    ("an API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}[\dA-Z])(?=[\w-]{0,200}[^\W_]{12})[\w-]{20,}"),
    ("a Stripe key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("a Google API key", ("aiza",), r"\bAIza[\w-]{35,}"),
    ("an access token", ("hf_", "npm_", "pypi-"), r"\b(?:(?:hf|npm)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,})"),
    ("a JSON web token", ("eyj",), r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
)
_ARGUMENT = r"""(?:"([^"\n]{3,128})"|'([^'\n]{3,128})'|([^\s"'`-][^\s"'`]{2,127}))"""
_SAME_COMMAND = r"\b[^\n|;&]{0,300}?\s"
# Where nothing but a password can stand, any value is one. The last group that matched holds it.
_PLACES = (
    (("://",), r"://[^\s/:\"'\[]{0,64}:(?!\d+[/?,\"')])([^\s\"`]{3,200}?)@(?=[\w\[$<{][^\s@/]{0,200}(?![^\s/]))"),
    (("@tcp(", "@unix("), r"\w:([^\s:\"']{3,128})@(?:tcp|unix)\("),
    (("sqlplus", "oracle", "impdp", "expdp"), r"(?:(?:plus|pdp)(?: -\w+)? |thin:)\w{1,64}/([^\s@]{3,128})"),
    (
        ("curl ", "http ", "https "),
        r"\b(?:curl|https?)\b[^|;]{0,300}?\s(?:-[a-zA-Z]{0,4}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])"
        r"""["']?[^\s:]{0,64}:(?!//)([^\s"'`]{3,128})""",
    ),
    (("mysql", "mariadb", "7z", "rar "), rf"\b(?:mysql\w*|mariadb|7za?|(?:un)?rar){_SAME_COMMAND}-p{_ARGUMENT}"),
    (("sshpass",), rf"sshpass -p ?{_ARGUMENT}"),
    (("mongo", " login "), rf"\b(?:mongo[a-z]*(?= -| \S+ -)|login(?= )){_SAME_COMMAND}-p {_ARGUMENT}"),
    (("redis-cli",), rf"redis-cli{_SAME_COMMAND}-a {_ARGUMENT}"),
    (("ldap",), rf"\bldap[a-z]+{_SAME_COMMAND}-w {_ARGUMENT}"),
    (("sqlcmd", "zip ", "mosquitto_", "ipmitool"), rf"(?:sqlcmd|zip|_[ps]ub|ipmitool){_SAME_COMMAND}-P {_ARGUMENT}"),
    (("htpasswd ",), rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:\S{{1,200}} ){{1,3}}{_ARGUMENT}(?= *(?:$|[\n|>;&`]))"),
    (("chpasswd",), r"""\w:([^\s"':]{3,128})["']? *\| *(?:sudo )?chpasswd"""),
    (("sudo -s", "-stdin"), rf"(?:echo|printf)(?: -n)? {_ARGUMENT} *\|[^\n|]{{0,200}}(?:sudo -S|-stdin)"),
    (("identified ",), r"""(?i)identified (?:with \w{1,40} )?by (?:password )?["']([^"'\n]{3,128})["']"""),
    (("machine ",), r"machine \S{1,200}\s{1,20}login \S{1,200}\s{1,20}password (\S{3,128})"),
    (("pass:",), rf" -pass(?:in|out|word)? pass:{_ARGUMENT}"),
    (("securestring",), rf"(?i)to-securestring (?:-string )?{_ARGUMENT}"),
    ((":5432:", ":*:"), r""":(?:5432|\*):[\w*-]{1,64}:[\w.*-]{1,64}:([^\s"']{3,128})"""),
)
# Here other things stand too, so the value must look the part.
_LIKELY_PLACES = (
    (("://",), r"://([\w.~%+-]{16,200}):?@", values.is_generated),
    ((" -p", " -a", " -w", " -k", " /p:"), rf"(?<!mkdir) (?:-[pPawk] |/p:){_ARGUMENT}", values.is_strong),
    ((" -u", "--user"), r""" (?:-[uU]|--user)[ =]?["']?[^\s:%,]{1,64}[:%,]([^\s"'`]{6,128})""", values.is_chosen),
    (("$2", "$1$", "$5$", "$6$", "$y$", "$apr1$", "$argon2"), r"(\$\w{1,8}\$[\w$./+=,]{20,})", values.is_random),
)


def by_format(text: str, lowered: str) -> Iterator[Span]:
    def matches(cues: tuple[str, ...], pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, text) if any(cue in lowered for cue in cues) else iter(())

    cues: tuple[str, ...]
    for kind, cues, pattern in _KEYS:
        for key in matches(cues, pattern):
            yield key.start(), key.start() + len(key[0].rstrip()), kind, True
    for cues, pattern in _PLACES:
        for place in matches(cues, pattern):
            value = place[place.lastindex or 0]
            if not values.is_stand_in(value) and value.lower() not in ("pass", "password", "pwd", "secret", "token"):
                yield *place.span(place.lastindex or 0), "a password", len(value) >= 4
    for cues, pattern, looks_the_part in _LIKELY_PLACES:
        for place in matches(cues, pattern):
            if looks_the_part(place[place.lastindex or 0]):
                yield *place.span(place.lastindex or 0), PASSWORD_OR_KEY, False
