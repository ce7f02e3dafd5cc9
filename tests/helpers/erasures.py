"""What the tests of erasing share. All text is invented."""

import base64
import subprocess


def traces(vault, word="quokka"):
    """Every file under the vault, and every git object, that holds the word."""
    needle = word.encode()
    coded = [base64.b64encode(b"x" * n + needle)[4:-4] for n in range(3)] if len(needle) > 8 else []
    found = [
        str(place.relative_to(vault.path))
        for place in vault.path.rglob("*")
        if word in place.name
        or (place.is_file() and any(sought in place.read_bytes().lower() for sought in (needle, *coded)))
    ]
    objects = subprocess.run(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=vault.path, capture_output=True)
    return [*found, "a git object"] if needle in objects.stdout.lower() else found


def day(line):
    return f"# Daily note\n\n- [ ] Stretch for ten minutes\n- [ ] Review the calendar\n\n## Journal\n{line}\n"
