import json
import sys

from pypdf import PdfReader

given = json.load(sys.stdin)
pages = [page.extract_text() for page in PdfReader(given["path"]).pages]
json.dump({"text": "\n".join(pages), "pages": len(pages)}, sys.stdout)
