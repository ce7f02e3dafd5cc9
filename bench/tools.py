"""memtool and its peers, each installed on its own and driven through its own commands, without a network."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

from anyio.from_thread import start_blocking_portal
from datasets import Corpus
from huggingface_hub import hf_hub_download
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

TOP = Path(__file__).parents[1]
ENVIRONMENTS = Path(os.environ.get("PEERS_DIR", TOP / ".venv" / "peers")).resolve()
_MODEL_FILES = "onnx/model.onnx config.json tokenizer.json tokenizer_config.json special_tokens_map.json vocab.txt"
_QUIET = (
    "HF_HUB_OFFLINE=1 DO_NOT_TRACK=1 ANONYMIZED_TELEMETRY=False ORT_DISABLE_TELEMETRY=1 BASIC_MEMORY_NO_PROMOS=1 "
    "BASIC_MEMORY_AUTO_UPDATE=false BASIC_MEMORY_LOGFIRE_ENABLED=false BASIC_MEMORY_FORCE_LOCAL=true "
    "FASTMCP_CHECK_FOR_UPDATES=off LITELLM_LOCAL_MODEL_COST_MAP=True MEMPALACE_HUB_FORWARD=0"
)
_CAN_CUT_OFF = shutil.which("unshare") and not subprocess.run(["unshare", "-rn", "true"]).returncode
OFFLINE = ["unshare", "-rn"] if _CAN_CUT_OFF else []


def _python() -> Path:
    """basic-memory needs Python 3.12 with SQLite's extension loading, or it falls back to keywords in silence."""
    python = Path(os.environ.get("PEERS_PYTHON", ENVIRONMENTS / "python/bin/python"))
    if not python.exists() and shutil.which("micromamba"):
        options = ("-q", "-y", "-p", ENVIRONMENTS / "python", "-c", "conda-forge")
        subprocess.run(["micromamba", "create", *options, "python=3.12", "pip"], check=True)
    able = "import sqlite3, sys; sqlite3.Connection.enable_load_extension; assert sys.version_info >= (3, 12)"
    if not python.exists() or subprocess.run([python, "-c", able]).returncode:
        raise SystemExit("Install micromamba, or set PEERS_PYTHON to a Python 3.12 that can load SQLite extensions.")
    return python


def _model_into(folder: Path) -> None:
    folder.mkdir(parents=True)
    for name in _MODEL_FILES.split():
        shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), folder / Path(name).name)


class Tool:
    """One tool with a home and a copy of the notes of its own."""

    name: str
    packages: tuple[str, ...]
    best: ClassVar[dict] = {}
    many: ClassVar[dict] = {}
    """The settings with which it gives enough passages to fill a reply."""

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        self.home, self.notes = folder / self.name / "home", folder / self.name / "notes"
        self.home.mkdir(parents=True)
        corpus.write(self.notes)
        self.program = str(ENVIRONMENTS / self.name / "bin" / self.name)
        self.environment = (
            os.environ | dict(setting.split("=") for setting in _QUIET.split()) | {"HOME": str(self.home)}
        )
        self.environment.pop("PYTHONPATH", None)

    @classmethod
    def install(cls) -> float:
        """Returns its size in MB, without Python and pip."""
        folder, python = ENVIRONMENTS / cls.name, _python()
        if not (folder / "bin" / cls.name).exists() or cls is Memtool:
            subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
            subprocess.run([python, "-m", "pip", "--python", folder, "install", "-q", *cls.packages], check=True)
        return sum(place.stat().st_size for place in (folder / "lib").rglob("*") if place.is_file()) / 1e6

    def run(self, *arguments: object) -> str:
        command = [*OFFLINE, self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, cwd=self.home, capture_output=True, input="", text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed: {done.stdout[-500:]} {done.stderr[-500:]}")
        return done.stdout

    @contextmanager
    def serving(self) -> Iterator[Callable[..., list[str]]]:
        """A function that asks its MCP server, and gives the names of the files found."""
        command = [*OFFLINE, *self.server()]
        server = StdioServerParameters(command=command[0], args=command[1:], env=self.environment, cwd=self.home)
        with (
            open(self.home / "errors", "w") as errors,
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(Client(stdio_client(server, errors), mode="legacy")) as client,
        ):

            def ask(question: str, **settings: object) -> list[str]:
                name, arguments = self.call(question)
                result = portal.call(client.call_tool, name, arguments | settings)
                if result.is_error:
                    raise SystemExit(f"{self.name}: {result.content[0].text[:500]}")
                self.result = result
                self.later = [Path(path).name for path in self.beside_the_first(result)]
                return list(dict.fromkeys(Path(path).name for path in self.paths(result)))[:5]

            yield ask

    def beside_the_first(self, result) -> list[str]:
        """The files that it serves as later words on its first hit."""
        return []


class Memtool(Tool):
    name, packages = "memtool", (str(TOP),)

    def index(self) -> None:
        self.run("init", self.notes)
        self.run("index")

    def search(self, question: str) -> list[str]:
        return ["recall", question]

    def write(self, text: str) -> None:
        self.run("remember", text)

    def server(self) -> list[str]:
        return [self.program, "serve"]

    def call(self, question: str) -> tuple[str, dict]:
        return "recall", {"question": question}

    def paths(self, result) -> list[str]:
        return [hit["path"] for hit in result.structured_content["hits"]]

    def beside_the_first(self, result) -> list[str]:
        return [word["path"] for hit in result.structured_content["hits"][:1] for word in hit["later"]]


class BasicMemory(Tool):
    name, packages = "basic-memory", ("basic-memory==0.24.1",)
    many: ClassVar = {"page_size": 30}

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        super().__init__(folder, corpus)
        _model_into(self.home / "models" / "fast-all-MiniLM-L6-v2")
        settings = {
            "HOME": self.notes,
            "SEMANTIC_EMBEDDING_MODEL": "sentence-transformers/all-MiniLM-L6-v2",
            "SEMANTIC_EMBEDDING_CACHE_DIR": self.home / "models",
            "SEMANTIC_MIN_SIMILARITY": 0,
            "DEFAULT_SEARCH_TYPE": "hybrid",
        }
        self.environment |= {f"BASIC_MEMORY_{key}": str(value) for key, value in settings.items()}

    def index(self) -> None:
        self.run("reindex")

    def search(self, question: str) -> list[str]:
        return ["tool", "search-notes", question, "--hybrid"]

    def write(self, text: str) -> None:
        self.run("tool", "write-note", "--title", text, "--folder", "new", "--content", text)

    def server(self) -> list[str]:
        return [self.program, "mcp"]

    def call(self, question: str) -> tuple[str, dict]:
        return "search_notes", {"query": question, "search_type": "hybrid", "output_format": "json"}

    def paths(self, result) -> list[str]:
        return [hit["file_path"] for hit in json.loads(result.content[0].text)["results"]]

    def passages(self, result) -> list[tuple[str, str]]:
        results = json.loads(result.content[0].text)["results"]
        return [(hit["file_path"], hit.get("matched_chunk") or hit["content"]) for hit in results]


class Mempalace(Tool):
    name, packages = "mempalace", ("mempalace==3.11.0", "tokenizers<1")
    best: ClassVar = {"limit": 25, "candidate_strategy": "union"}
    """It is timed with its defaults, which are quicker."""
    many: ClassVar = best

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        super().__init__(folder, corpus)
        _model_into(self.home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx")

    def index(self) -> None:
        self.run("init", self.notes, "--yes", "--no-llm")
        self.run("mine", self.notes)

    def search(self, question: str) -> list[str]:
        return ["search", question]

    def write(self, text: str) -> None:
        """It has no command that saves a note. A folder with only the new one is the least that it can mine."""
        (folder := self.home / re.sub(r"\W", "", text)).mkdir()
        (folder / "note.md").write_text(text)
        self.run("mine", folder)

    def server(self) -> list[str]:
        return [f"{self.program}-mcp"]

    def call(self, question: str) -> tuple[str, dict]:
        return "mempalace_search", {"query": question}

    def paths(self, result) -> list[str]:
        return [hit["source_file"] for hit in json.loads(result.content[0].text)["results"]]

    def passages(self, result) -> list[tuple[str, str]]:
        return [(hit["source_file"], hit["text"]) for hit in json.loads(result.content[0].text)["results"]]


TOOLS = (Memtool, BasicMemory, Mempalace)
