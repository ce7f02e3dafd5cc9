"""Names that announce a secret, in code, in configuration or in a sentence: where they stand, and what they promise."""

from collections.abc import Iterator
from functools import lru_cache

from memtool.text.secrets.values import parts_of, word_set

PASSWORD = "password"
"""Any literal that is given to it is a secret."""
KEY = "key"
"""So is any literal but a plain word."""
HINT = "hint"
"""It has other meanings too, so the value must look like a secret."""
LOGIN = "login"
"""A password may well stand near it."""

_OTHER_LANGUAGES = (
    "contraseña",
    "senha",
    "wachtwoord",
    "lösenord",
    "hasło",
    "пароль",
    "密码",
    "パスワード",
    "비밀번호",
)
_PASSWORD_ENDINGS = (
    *("password", "passwords", "passwd", "passwort", "passphrase", "passcode", "kennwort", "mnemonic", "pw", "pwd"),
    *("storepass", "keypass", "requirepass", "dbpass", "masterauth", *_OTHER_LANGUAGES),
)
_PASSWORD_WORDS = ("pass", "psk", "pin", "passe", "mdp", "clave")
_PASSWORD_PAIRS = ("pass phrase", "seed phrase", "recovery phrase", "recovery code", "backup code", "access code")
_KEY_ENDINGS = ("secret", "secrets", "token", "tokens", "key", "keys", "schlüssel")
_KEY_WORDS = ("auth", "authorization", "bearer", "credential", "credentials", "creds")
_HINT_WORDS = (
    *("sig", "signature", "salt", "pepper", "seed", "cookie", "sessionid", "jsessionid", "phpsessid", "sid"),
    *("license", "licence", "hmac", "jwt", "otp", "totp", "community"),
)
_LOGIN_WORDS = (
    *("login", "logins", "signin", "authenticate", "connect", "connection"),
    *("user", "username", "admin", "root", "zugangsdaten"),
)
_CUES = (
    *("pass", "pw", "psk", "pin", "mdp", "clave", "kennwort", "mnemonic", *_OTHER_LANGUAGES, *_PASSWORD_PAIRS),
    *("secret", "token", "key", "schlüssel", "auth", "bearer", "cred", "pat", "sig", "salt", "pepper", "seed"),
    *("cookie", "sessionid", "sid", "licen", "hmac", "jwt", "otp", "community"),
    *("login", "log in", "logged in", "connect", "user", "admin", "root", "zugangsdaten"),
)
"""One of these stands in each of the words above."""
_OPENS = word_set(
    "api access secret private master app application auth client encryption signing license licence account service"
    " subscription admin shared session refresh bot deploy storage webhook write"
)
_OPENS_NOTHING = word_set(
    "public pub publishable cache primary foreign idempotency partition sort routing object host site page next"
    " continuation max min input output total num first second"
)
_ABOUT = word_set(
    "id ids file files path dir name names url uri endpoint type length len count size limit field header prefix format"
    " policy ttl expiry expires timeout usage ref version arn method mode provider label env var hint rate"
    " encryption algorithm manager"
)
"""A name that ends so tells something about a secret, and does not hold it."""
_LONGEST_NAME = 64
_IN_A_NAME = "abcdefghijklmnopqrstuvwxyz0123456789_-"


def names_in(text: str, lowered: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and sort of each name that announces a secret, in order."""
    done = 0
    for cue_start, cue_end in sorted(_cues_in(lowered), key=lambda cue: (cue[0], -cue[1])):
        if cue_start >= done:
            before = lowered[max(done, cue_start - _LONGEST_NAME) : cue_start]
            after = lowered[cue_end : cue_end + _LONGEST_NAME]
            start = cue_start - (len(before) - len(before.rstrip(_IN_A_NAME)))
            done = cue_end + len(after) - len(after.lstrip(_IN_A_NAME))
            if sort := sort_of(text[start:done]):
                is_qualified = sort == HINT and lowered[start:done] in _KEY_ENDINGS
                yield start, done, _with_word_before(text, start, done) if is_qualified else sort


def _cues_in(lowered: str) -> Iterator[tuple[int, int]]:
    for cue in _CUES:
        position = lowered.find(cue)
        while position >= 0:
            yield position, position + len(cue)
            position = lowered.find(cue, position + len(cue))


def _with_word_before(text: str, start: int, end: int) -> str:
    """A name's sort, given the word before it: an "API key" is more than a key, and a "public key" less."""
    word = text[max(0, start - 20) : start].lower().removesuffix(" ").rpartition(" ")[2].lstrip("*\"'(")
    return sort_of(f"{word}_{text[start:end]}") if word in _OPENS or word in _OPENS_NOTHING else HINT


@lru_cache(maxsize=4096)
def sort_of(name: str) -> str:
    """What a name announces. Empty for one that announces nothing."""
    *before, last = parts = parts_of(name) or ("",)
    if last in _ABOUT:
        return HINT if parts[-2:] == ("secret", "id") else ""
    if last.endswith(_PASSWORD_ENDINGS) or " ".join(parts[-2:]).removesuffix("s") in _PASSWORD_PAIRS:
        return PASSWORD
    if not _OPENS_NOTHING.isdisjoint(before[-1:]):
        return ""
    if parts == ("pass",):
        # Alone, it is mostly a verb or a test's result.
        return HINT if name.isupper() else KEY
    if last in _PASSWORD_WORDS:
        return PASSWORD
    if ending := next(filter(last.endswith, _KEY_ENDINGS), ""):
        qualifier = last.removesuffix(ending) or "".join(before[-1:])
        is_variable = bool(before) and name.isupper()
        return KEY if qualifier in _OPENS or is_variable or ending == "secret" else HINT
    if last in _KEY_WORDS or any(part.endswith(_PASSWORD_ENDINGS) or part == "secret" for part in before):
        return KEY
    if name.isupper() and ("pass" in before or last == "pat"):
        return KEY
    if any(part in _KEY_ENDINGS or part in _KEY_WORDS or part in _HINT_WORDS for part in parts):
        return HINT
    return LOGIN if last in _LOGIN_WORDS or parts[-2:] in (("log", "in"), ("logged", "in")) else ""
