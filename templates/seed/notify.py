import json
import shutil
import subprocess
import sys

given = json.load(sys.stdin)
on_mac = ["osascript", "-e", "on run words", "-e", "display notification (item 1 of words)", "-e", "end run", "--"]
command = on_mac if sys.platform == "darwin" else ["notify-send", "--", "memtool"]
if not shutil.which(command[0]):
    sys.exit(f"{command[0]} is not installed")
subprocess.run([*command, given["text"]], check=True, stdout=subprocess.DEVNULL)
json.dump({"shown": True}, sys.stdout)
