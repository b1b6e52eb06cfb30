"""A trained model: arrays and JSON in one folder, which appears atomically and never changes."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from kgstore.bulk import collector_paused
from kgstore.errors import InputError, UnavailableError
from kgstore.graph import Entity
from kgstore.snapshot import Array, Snapshot
from reasoner.edges.proposals import Proposals
from reasoner.reading.decode.language import Language

if TYPE_CHECKING:
    from torch import nn

    from reasoner.edges.complex import Embeddings
    from reasoner.edges.ranker import Evidence, Ranker
    from reasoner.edges.rules import Rules
    from reasoner.search.memory import AnswerMemory

FORMAT = 2
DRAFT = ".draft-"  # begins the name of a folder that is being saved
DOCUMENTS = ("summary", "source", "vocabulary", "language", "ranker")


@dataclass(eq=False)
class Model:
    """Parts are read on first use, so a command pays only for those that it needs."""

    folder: Path | None = None
    _documents: dict[str, Any] = field(default_factory=dict, repr=False)
    _arrays: dict[str, dict[str, Array]] = field(default_factory=dict, repr=False)

    @classmethod
    def open(cls, folder: Path) -> "Model":
        model = cls(folder)
        if (version := model.summary.get("format")) not in range(1, FORMAT + 1):
            raise InputError(
                f"The model in {folder} has format {version}, and this release reads up to {FORMAT}. Upgrade."
            )
        return model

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
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        except (OSError, SafetensorError) as error:
            raise UnavailableError(f"Cannot write the model folder {folder}: {error}.") from None

    def document(self, name: str) -> Any:
        if name not in self._documents and self.folder:
            try:
                self._documents[name] = json.loads((self.folder / f"{name}.json").read_bytes())
            except (OSError, ValueError) as error:
                raise self._unreadable(error) from None
        return self._documents[name]

    def arrays(self, name: str) -> dict[str, Array]:
        if name not in self._arrays and self.folder:
            try:
                with safe_open(self.folder / f"{name}.safetensors", "numpy") as file:
                    self._arrays[name] = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
            except (OSError, SafetensorError) as error:
                raise self._unreadable(error) from None
        return self._arrays[name]

    def _unreadable(self, error: Exception) -> UnavailableError:
        return UnavailableError(
            f"Cannot read the model in {self.folder}: {error}. Check that the model folder is shared "
            "with this machine, or run `reasoner train`."
        )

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
        del self._documents["vocabulary"]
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

        from reasoner.edges.ranker import FEATURES, Evidence, Ranker
        from reasoner.edges.rules import rule_graph
        from reasoner.graph.entity_types import EntityTypes

        snapshot, stored = self.snapshot, self.document("ranker")
        booster = Booster(model_str=stored["trees"])
        triples = np.concatenate([snapshot.triples, self.arrays("graph")["base"]])
        graph, types = rule_graph(snapshot, triples), EntityTypes(snapshot, triples)
        with_constants = booster.num_feature() > len(FEATURES)
        evidence = Evidence(graph, types, self.embeddings, self.rules, device, with_constants=with_constants)
        return evidence, Ranker(booster, stored["offset"])


def pack(
    snapshot: Snapshot,
    language: Language,
    proposals: Proposals,
    answer_memory: "AnswerMemory",
    embeddings: "Embeddings",
    rules: "Rules",
    ranker: "Ranker",
    base: Array,
    scored: Array | None,
    modules: Mapping[str, "nn.Module | None"],
) -> Model:
    arrays = {
        "graph": {
            "triples": snapshot.triples,
            "base": base,
            **({} if scored is None else {"scored": scored}),
        },
        "rules": rules.table._asdict(),
        "proposals": _columns(proposals),
        "recall": _columns(answer_memory),
        "embeddings": _columns(embeddings),
    }
    for name, module in modules.items():
        arrays[name] = (
            {key: value.cpu().numpy() for key, value in module.state_dict().items()} if module else {}
        )
    documents = {
        "summary": {"format": FORMAT},
        "source": {},
        "vocabulary": {
            "entities": snapshot.nodes,
            "relations": snapshot.relations,
            "properties": sorted(snapshot.properties),
        },
        "language": language.to_json(),
        "ranker": {"trees": ranker.booster.model_to_string(), "offset": ranker.offset},
    }
    contiguous = {
        name: {k: np.asarray(v, order="C") for k, v in part.items()} for name, part in arrays.items()
    }
    model = Model(None, documents, contiguous)
    model.snapshot, model.language = snapshot, language
    return model


def _columns(table: Any) -> dict[str, Array]:
    return {column.name: getattr(table, column.name) for column in fields(table)}
