"""A trained model: arrays and JSON in one folder, which appears atomically and never changes."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from kgstore.bulk import collector_paused
from kgstore.errors import InputError, UnavailableError
from kgstore.graph import Entity
from kgstore.snapshot import Array, Snapshot
from reasoner import integrity
from reasoner.edges.proposals import Proposals
from reasoner.reading.decode.language import Language

if TYPE_CHECKING:
    from torch import nn

    from reasoner.edges.complex import Embeddings
    from reasoner.edges.features import Evidence
    from reasoner.edges.lifts import Shortfall
    from reasoner.edges.ranker import Ranker
    from reasoner.edges.rules import Rules
    from reasoner.search.memory import AnswerMemory

FORMAT = 3
DRAFT = ".draft-"  # begins the name of a folder that is being saved
DOCUMENTS = ("summary", "source", "vocabulary", "language", "ranker")
ARRAYS = ("graph", "rules", "proposals", "recall", "embeddings", "parser", "refiner", "selector")
SINCE_FORMAT_3 = ("shortfall", "network")  # more arrays, and the checksums


@dataclass(eq=False)
class Model:
    """Parts are read on first use, so a command pays only for those that it needs."""

    folder: Path | None = None
    _documents: dict[str, Any] = field(default_factory=dict, repr=False)
    _arrays: dict[str, dict[str, Array]] = field(default_factory=dict, repr=False)
    _checksums: dict[str, str] | None = field(default=None, repr=False)  # formats 1 and 2 have none

    @classmethod
    def open(cls, folder: Path) -> "Model":
        model = cls(folder)
        with model._reading():
            summary = json.loads((folder / "summary.json").read_bytes())
            if not isinstance(summary, dict) or not isinstance(version := summary.get("format"), int):
                raise ValueError("summary.json gives no format")
            if version > FORMAT:
                raise InputError(
                    f"The model in {folder} has format {version}, and this release reads up to {FORMAT}. "
                    "Upgrade."
                )
            if version >= 3 or (folder / integrity.CHECKSUMS).exists():
                model._checksums = integrity.read_checksums(folder)
        model.document("summary")
        return model

    def verify(self) -> None:
        """Read every part now, and refuse a model that is damaged."""
        if self.folder:
            fresh = Model.open(self.folder)
            for name in DOCUMENTS:
                fresh.document(name)
            for name in (*ARRAYS, *SINCE_FORMAT_3):
                fresh.arrays(name)
                fresh._arrays.clear()

    def save(self, folder: Path, source: Mapping[str, Any]) -> None:
        self._documents["source"] = dict(source)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(prefix=DRAFT, dir=folder.parent))
            try:
                for name in DOCUMENTS:
                    (draft / f"{name}.json").write_text(json.dumps(self.document(name)), encoding="utf-8")
                for name, arrays in self._arrays.items():
                    save_file(arrays, draft / f"{name}.safetensors")
                integrity.write_checksums(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        except (OSError, SafetensorError) as error:
            raise UnavailableError(f"Cannot write the model folder {folder}: {error}.") from None

    def document(self, name: str) -> Any:
        if name not in self._documents and self.folder:
            with self._reading():
                self._documents[name] = json.loads(self._checked(self.folder / f"{name}.json").read_bytes())
        return self._documents[name]

    def arrays(self, name: str) -> dict[str, Array]:
        if name in SINCE_FORMAT_3 and self.folder and f"{name}.safetensors" not in (self._checksums or ()):
            return {}
        if name not in self._arrays and self.folder:
            with self._reading():
                arrays = load_file(self._checked(self.folder / f"{name}.safetensors"))
                if self._checksums is None:
                    integrity.check_plausible(name, arrays)
            self._arrays[name] = arrays
        return self._arrays[name]

    def _checked(self, file: Path) -> Path:
        if self._checksums is not None:
            integrity.check_file(file, self._checksums)
        return file

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except OSError as error:
            raise UnavailableError(
                f"Cannot read the model in {self.folder}: {error}. Check that the model folder is shared "
                "with this machine, or run `reasoner train`."
            ) from None
        except (ValueError, SafetensorError) as error:
            raise UnavailableError(
                f"The model in {self.folder} is damaged: {error}. Restore it from a backup, choose another "
                "with `reasoner models use`, or run `reasoner train`."
            ) from None

    @property
    def summary(self) -> dict[str, Any]:
        return self.document("summary")

    @property
    def source(self) -> dict[str, Any]:
        """What the model was trained on."""
        return self.document("source")

    @cached_property
    @collector_paused()
    def snapshot(self) -> Snapshot:
        words = self.document("vocabulary")
        nodes = [
            Entity(id_, name, tuple(labels), tuple(aliases))
            for id_, name, labels, aliases in words["entities"]
        ]
        self._documents.pop("vocabulary", None)
        return Snapshot(
            nodes, words["relations"], self.arrays("graph")["triples"], frozenset(words["properties"])
        )

    @cached_property
    def language(self) -> Language:
        return Language.from_json(self.document("language"))

    @cached_property
    def proposals(self) -> Proposals:
        return Proposals(**self.arrays("proposals"))

    @cached_property
    def embeddings(self) -> "Embeddings":
        from reasoner.edges.complex import Embeddings

        return Embeddings(**self.arrays("embeddings"))

    @cached_property
    def rules(self) -> "Rules":
        from reasoner.edges.rules import Rules, RuleTable

        return Rules(RuleTable(**self.arrays("rules")))

    def ranking(self, device: str) -> tuple["Evidence", "Ranker"]:
        """What scores a slot from the graph alone. It is built anew, with its indexes on this device."""
        from lightgbm import Booster

        from reasoner.edges.features import FEATURES, Evidence
        from reasoner.edges.network import Weights
        from reasoner.edges.ranker import Ranker, Reranker
        from reasoner.edges.rules import rule_graph
        from reasoner.graph.entity_types import EntityTypes

        snapshot, stored = self.snapshot, self.document("ranker")
        booster = Booster(model_str=stored["trees"])
        triples = np.concatenate([snapshot.triples, self.arrays("graph")["base"]])
        graph, types = rule_graph(snapshot, triples), EntityTypes(snapshot, triples)
        with_constants = booster.num_feature() > len(FEATURES)
        evidence = Evidence(graph, types, self.embeddings, self.rules, device, with_constants=with_constants)
        reranker = None
        if second := stored.get("reranker"):
            network = Weights(**self.arrays("network"))
            reranker = Reranker(
                network, Booster(model_str=second["trees"]), second["trust"], second.get("weight", 1)
            )
        return evidence, Ranker(booster, stored["offset"], reranker)


def pack(
    snapshot: Snapshot,
    language: Language,
    proposals: Proposals,
    answer_memory: "AnswerMemory",
    embeddings: "Embeddings",
    rules: "Rules",
    ranker: "Ranker",
    shortfall: "Shortfall",
    base: Array,
    scored: Array,
    modules: Mapping[str, "nn.Module | None"],
) -> Model:
    arrays = {
        "graph": {"triples": snapshot.triples, "base": base, "scored": scored},
        "shortfall": _columns(shortfall),
        "network": ranker.network._asdict() if ranker.network else {},
        "rules": rules.table._asdict(),
        "proposals": _columns(proposals),
        "recall": _columns(answer_memory),
        "embeddings": _columns(embeddings),
    }
    for name, module in modules.items():
        arrays[name] = (
            {key: value.cpu().numpy() for key, value in module.state_dict().items()} if module else {}
        )
    second = ranker.reranker
    reranker = second and {
        "trees": second.booster.model_to_string(),
        "trust": second.trust,
        "weight": second.weight,
    }
    documents = {
        "summary": {"format": FORMAT},
        "source": {},
        "vocabulary": {
            "entities": snapshot.nodes,
            "relations": snapshot.relations,
            "properties": sorted(snapshot.properties),
        },
        "language": language.to_json(),
        "ranker": {"trees": ranker.booster.model_to_string(), "offset": ranker.offset, "reranker": reranker},
    }
    contiguous = {
        name: {k: np.asarray(v, order="C") for k, v in part.items()} for name, part in arrays.items()
    }
    model = Model(None, documents, contiguous)
    model.snapshot, model.language = snapshot, language
    return model


def _columns(table: Any) -> dict[str, Array]:
    return {column.name: getattr(table, column.name) for column in fields(table)}
