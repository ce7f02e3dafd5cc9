"""The rules that bind: reading them, and adding one."""
