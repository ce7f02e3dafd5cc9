"""Which text is redacted, and which is certain enough to refuse. Every value is invented, most of them from a seed."""

import random
import re
import string
import time
import uuid

import pytest

from memtool.text.secrets import find_secrets, new_secret, redact, redact_part

LETTERS_AND_DIGITS = string.ascii_letters + string.digits


def made_up(sort, seed):
    chance = random.Random(seed)

    def drawn(alphabet, length):
        return "".join(chance.choices(alphabet, k=length))

    return {
        "PW": chance.choice(["Maple", "Otter", "Harbour"]) + chance.choice("!#@") + drawn("123456789", 4),
        "WEAK": chance.choice(["maple", "otter", "harbour"]) + drawn("123456789", 2),
        "WORD": chance.choice(["marzipan", "thunderbolt", "wintergarden"]),
        "WORDS": "marzipan kettle window otter",
        "KEY": "7" + drawn(LETTERS_AND_DIGITS, 39),
        "B64": f"{drawn(LETTERS_AND_DIGITS, 17)}/{drawn(LETTERS_AND_DIGITS, 12)}+{drawn(LETTERS_AND_DIGITS, 11)}==",
        "HEX": drawn("0123456789abcdef", 32),
        "SHA": drawn("0123456789abcdef", 40),
        "UUID": str(uuid.UUID(int=chance.getrandbits(128))),
        "SEED": "5" + drawn(string.ascii_uppercase + "234567", 31),
        "PIN": drawn("123456789", 5) + "0",
        "ID": "01" + drawn(LETTERS_AND_DIGITS, 22),
    }[sort]


def filled(form, seed=0):
    """The text, and the value that stands in it for `‹SORT›`."""
    sort = re.search("‹(.*?)›", form)
    value = made_up(sort[1], f"{form}{seed}") if sort else ""
    return re.sub("‹.*?›", value, form), value


CERTAIN = [
    *("MAIL_PASS=‹WEAK›", "export PG_PWD='‹PW›'", "CACHE_PASSWORD=‹WORD›", "SIGNING_KEY=‹HEX›", "MAPS_TOKEN=‹UUID›"),
    *("password: ‹PW›", "**Password:** ‹PW›", "The wifi password for home is ‹PW›.", "Das Passwort lautet ‹PW›"),
    *('{"clientSecret": "‹KEY›"}', r"{\"api_key\":\"‹HEX›\"}", "$db['passwd'] => '‹PW›',", 'apiKey := "‹HEX›"'),
    *('const DB_PASSWORD: &str = "‹PW›";', "spring.datasource.password=‹PW›", "//host/:_authToken=‹UUID›"),
    *("Host=db;User Id=app;Password=‹PW›;Pooling=true", "Endpoint=sb://bus.example;SharedAccessKey=‹B64›"),
    *("amqp://app:‹PW›@queue.example:5672/", "redis://:‹WORD›@cache", "mongodb://a:‹B64›@db.example/x"),
    *("app:‹WEAK›@tcp(db:3306)/shop", "sqlplus scott/‹WORD›@orcl", "db.example:5432:shop:app:‹WORD›"),
    *("https://api.example/v2/items?access_token=‹HEX›&page=2", "X-Api-Key: ‹UUID›", "Authorization: Bearer ‹HEX›"),
    *("publish --api-key ‹HEX›", "tool --password=‹PW› run", "curl -su bob:‹WORD› https://example.org"),
    *("mysql -uroot -p‹WORD› shop", "docker login -u ci -p ‹WORD› host", "ldapsearch -x -w ‹WORD› -b dc=a"),
    *("echo ‹WORD› | sudo -S ls", "echo 'ci:‹WORD›' | chpasswd", "htpasswd -bc .htpasswd ci ‹WORD›"),
    *("ALTER USER a IDENTIFIED BY '‹WORD›';", 'ConvertTo-SecureString "‹WORD›" -AsPlainText'),
    *("<Secret>‹PW›</Secret>", '<add key="SmtpPassword" value="‹PW›" />', "<key>ApiKey</key>\n<string>‹HEX›</string>"),
    *("- name: DB_PASSWORD\n  value: ‹PW›", 'variable "db_password" {\n  default = "‹PW›"\n}', "${DB_PASS:-‹PW›}"),
    *("My password is ‹PIN›‹PIN›", "AWS_SECRET_ACCESS_KEY=/‹KEY›", "password: $‹WEAK›", "Bearer ‹KEY›"),
    "| site | password |\n|---|---|\n| mail | ‹PW› |",
]
LIKELY = [
    *("password: ‹WORD›", "password = ‹WORD›", "pwd='‹WORD›'", "my password is ‹WORD›.", "passphrase: ‹WORDS›"),
    *('wpa-psk="‹WORDS›"', "The PIN is ‹PIN›", "login --password ‹WORD›", "<password>‹WORD›</password>"),
    *("machine a.example login ci password ‹WEAK›", "requirepass ‹WEAK›", "ENV API_TOKEN ‹HEX›", "密码是‹PW›，谢谢"),
    *("CREATE ROLE a LOGIN PASSWORD '‹WORD›';", "define('DB_PASSWORD', '‹WEAK›');", 'ds.setPassword("‹WORD›");'),
    *('smtp.login("ci@example.org", "‹WEAK›")', 'get(url, auth=("ci", "‹WORD›"))', 'getenv("API_KEY", "‹HEX›")'),
    *("I changed the password on the old box to ‹PW› last night", "‹PW› is the admin password", "creds: ci / ‹PW›"),
    *("here is the key for the weather service: ‹HEX›", "The token:\n\n‹SHA›\n", "log in as ci with ‹PW›"),
    *("Cookie: theme=dark; sessionid=‹HEX›", "https://files.example/a.zip?sv=2024&sig=‹HEX›", "secret_id=‹UUID›"),
    *("https://chat.example/api/webhooks/81726354/‹KEY›", "https://‹HEX›@errors.example/42", "unlock -p ‹PW›"),
    *("try ‹KEY› instead", "‹B64›", "acme_‹KEY›", "acme_v1_‹HEX›", "scan ‹SEED›", "WEATHER=‹HEX›"),
    *("otter-kettle-‹WORD› is the root password", "the logins are ci / ‹WORD›", "password should be Old.‹WEAK›"),
    "DbPassword:\n  Type: String\n  Default: ‹WEAK›",
    *('bot.run("‹KEY›")', "sign({ id: user.id }, '‹KEY›')", "echo '*:*:*:app:‹WORD›' > .pgpass"),
    *("DB_PASSWORD=‹WORD›secret", "password: ‹WORD›password", "run\xa0--password\xa0‹WORD›"),
    *("name,password\nci,‹WEAK›", "smbclient -U ci%‹WEAK› //files/a", "openssl rsa -passin pass:‹WEAK›"),
]
EVERYDAY = [
    "Boarding pass: LH‹PIN›",
    "Passcode: ‹WEAK›",
    "https://meet.example/j/1?pwd=‹KEY›",
    "Access code: ‹PIN›‹PIN›",
]
HARMLESS = [
    *("commit ‹SHA›", "‹SHA› Fix the token refresh", "The password bug came in ‹SHA›", "‹UUID›", "md5 ‹HEX›"),
    *("toolu_‹ID›", "cus_‹ID›", "session_id=‹UUID›", "image@sha256:‹HEX›‹HEX›", "/tmp/build/‹KEY›/out", "a-‹ID›.js"),
    *('"integrity": "sha512-‹B64›"', "ssh-ed25519 AAAA‹KEY› ci@host", "Idempotency-Key: ‹UUID›", "BASE_SHA=‹SHA›"),
    *("https://docs.google.com/document/d/‹KEY›/edit", "https://youtu.be/q7Lx9mPz4Rt?si=‹ID›", "youtu.be/q7Lx9mPz4Rt"),
    *(
        "docs.google.com/document/d/‹KEY›",
        "Wifi name: Home-5G_8F3A2C",
        "SSID: Otter!Net2024",
        "Order 1Z999AA10123456784",
    ),
    *("IBAN GB29NWBK60161331926819", "Booking reference: X7K2P9Qm4Lz8Rt", "pod api-7d9f8b6c5d-x2k9p"),
    *("The password is in the safe.", "The password is wrong.", "The key is under the mat.", "The secret is patience."),
    *("The token is 32-character hex.", "The password is base64-encoded", "The secret is 100%-rye flour"),
    *("Passwort ist 2FA-geschützt", "Passwords are hashed with argon2id, and kept in 1Password.", "Password: see Ann"),
    *("token: ${GITHUB_TOKEN}", "API_KEY=$SOME_VARIABLE", "API_KEY=your-api-key-here", "https://user:<password>@host"),
    *("password = os.environ['PW1']", "password: string;", "connect(password=password)", "Password: cfg.DBPassword,"),
    *("self.password = new_password", "token = lexer.next()", "max_tokens=4096", "PASSWORD_FILE=/run/secrets/db"),
    *("--- PASS: TestSave2Files (0.01s)", "PWD=/home/ci/shop", "sk-learn-is-a-python-library", "mkdir -p build2024"),
    *("docker run -p 8080:80 -u 1000:1000 app", "http://localhost:3000/@ci", "git@example.org:ci/shop.git"),
    *("TestParseV2Header_WithBase64Payload", "See Issue#1234 on React@18", 'fields = ["password", "email"]'),
    *("arn:aws:kms:eu-west-1:1:key/‹UUID›", "token-broker 1.6.14+build.49", "password_encryption = scram-sha-256"),
    *("Key talk: https://www.youtube.com/watch?v=aB3dE9fG_h1", "The password for Linksys00452 is in the safe"),
    *("wait(5*time.Second)", "I need to pass `!verbose` there", "key: user_settings_v2"),
]


@pytest.mark.parametrize("form", CERTAIN + LIKELY)
def test_a_secret_is_redacted(form):
    for seed in range(5):
        text, value = filled(form, seed)
        cleaned = redact(f"First\n{text}\nLast")
        assert not any(value[n : n + 5] in cleaned for n in range(len(value) - 4)), cleaned
        assert cleaned.startswith("First\n")
        assert cleaned.endswith("\nLast")


@pytest.mark.parametrize("form", CERTAIN + LIKELY)
def test_a_secret_is_found_in_the_quoted_lines_of_a_log(form):
    text, value = filled(form)
    assert value not in redact("\n".join(f"> {line}".rstrip() for line in text.split("\n")))


@pytest.mark.parametrize("form", CERTAIN)
def test_a_certain_secret_stops_a_note_once(form):
    text, _ = filled(form)
    assert new_secret(f"First\n{text}").line >= 2
    assert new_secret(f"{text}\nMore.", before=text) is None


@pytest.mark.parametrize(
    "form", ["try ‹KEY› instead", "password: ‹WORD›", "The PIN is ‹PIN›", "key: ‹UUID›", *EVERYDAY]
)
def test_a_doubt_stops_no_note(form):
    assert new_secret(filled(form)[0]) is None


@pytest.mark.parametrize("form", HARMLESS)
def test_other_text_stays(form):
    for seed in range(5):
        text, _ = filled(form, seed)
        assert redact(text) == text
        assert new_secret(text) is None


def test_a_key_of_a_known_form_is_named():
    assert redact("AKIA" + "ABCDEFGH23456789") == "[redacted: an AWS access key]"


def test_a_private_key_goes_whole_from_a_log():
    lines = ["-----BEGIN RSA " + "PRIVATE KEY-----", "abcdefgh" * 8, "ijklmnop", "-----END RSA PRIVATE KEY-----"]
    assert redact("".join(f"> {line}\n" for line in lines)) == "> [redacted: a private key]\n"


def test_only_the_value_goes():
    text, _ = filled("Wifi Home-5G_8F3A2C, password ‹PW›, at the desk.")
    assert redact(text) == "Wifi Home-5G_8F3A2C, password [redacted: a password or key], at the desk."


def test_a_password_that_is_said_again_goes_too():
    text, value = filled("DB_PASS=‹WEAK›\n\nAnd yet ‹WEAK› is refused.")
    assert value not in redact(text)


def test_a_part_is_redacted_by_what_the_whole_says():
    whole, value = filled("The password:\n‹WEAK›\n")
    assert value not in redact_part(f"So {value} it is", whole)


def jumble(seed):
    chance = random.Random(seed)
    pieces = [filled(form, seed)[0] for form in chance.choices(CERTAIN + LIKELY + HARMLESS, k=8)]
    pieces = [piece[chance.randrange(len(piece)) :] if chance.random() < 0.3 else piece for piece in pieces]
    return "".join(
        piece + chance.choice(["", " ", "\n", '"', "=", "İ", "\0", "[redacted: ", "\n> "]) for piece in pieces
    )


def test_redacting_twice_changes_nothing():
    for seed in range(400):
        once = redact(jumble(seed))
        assert redact(once) == once
        assert "full of secrets" not in once


def test_each_secret_stands_where_it_is_said_to():
    for seed in range(200):
        text = jumble(seed)
        for secret in find_secrets(text):
            assert secret.text
            assert text.split("\n", secret.line - 1)[-1].find(secret.text) >= 0


@pytest.mark.long
def test_the_work_grows_no_faster_than_the_text():
    def seconds(text):
        started = time.process_time()
        redact(text)
        return time.process_time() - started

    chance = random.Random(0)
    for form in chance.sample(CERTAIN + LIKELY + HARMLESS, 40):
        text = filled(form)[0]
        start = chance.randrange(len(text))
        piece = text[start : start + chance.choice([2, 5, 14, 30])]
        short, long = (text[:start] + piece * (size // len(piece)) for size in (2_000, 32_000))
        # Sixteen times the text would take 256 times as long if the work grew with its square.
        assert seconds(long) < 64 * seconds(short) + 0.1, piece
