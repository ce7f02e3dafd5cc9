"""A local chat model as the drafter: `small_drafter.py MODEL`, with the prompt on standard input. Needs `[models]`."""

import sys

from transformers import pipeline

_MOST_TOKENS = 400

if __name__ == "__main__":
    chat = pipeline("text-generation", sys.argv[1], device="cpu")
    said = chat([{"role": "user", "content": sys.stdin.read()}], max_new_tokens=_MOST_TOKENS, do_sample=False)
    print(said[0]["generated_text"][-1]["content"])
