from support import Terminal, posix_only, write


@posix_only
def test_the_checklist_of_share_takes_single_keys(vault, shop):
    write(vault, "charter.md", "## Tools (project: shop)\n\n- Use pnpm.\n")
    # A terminal that waited for a whole line would let the backspace take the tick away.
    status, shown = Terminal(shop).on_terminal("--vault", vault.path, "share", typed=b" \x7f\r\n", after=b"go on")
    assert (status, "Wrote 1 point" in shown) == (0, True)
