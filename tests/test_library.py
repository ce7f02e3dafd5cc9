from support import read, write


def test_a_bookmark_with_an_impossible_time_is_skipped(vault):
    text = vault.library_add("An invented sentence. " * 300, title="Long")
    vault.library_read(text.path)
    (place,) = (vault.path / "library/bookmarks").iterdir()
    path = f"library/bookmarks/{place.name}"
    write(vault, path, f"{read(vault, path)}- 2999-13-01T00:00:00Z {text.id} passage 3 by person\n")
    assert vault.library_read(text.path).passage == 2
