"""Whatever a helper does or fails to do, the owner of the work gets every result."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest
from services import until

from reasoner.jobs.sharing import WANTED, Shared, help_with, share, shared_work
from reasoner.parts import Separable, in_turn
from reasoner.progress import SILENT, Progress

PARTS = [{"values": np.arange(12).reshape(3, 4).T + part} for part in range(6)]


@dataclass
class Scaling(Separable):
    factor: int
    device: str = "cpu"

    def __call__(self, part):
        return {"values": part["values"] * self.factor}

    def pack(self):
        return {"factor": np.array(self.factor)}

    @classmethod
    def unpack(cls, arrays, device):
        return cls(int(arrays["factor"]), device)


def with_a_helper(folder, device="cpu", wanted=lambda: True):
    """The results, and how many parts the helper claimed, when it is given time to do all that it will."""

    def listen(_, done):
        [shared] = shared_work(folder)
        if not helping:
            helping.append(pool.submit(help_with, shared, device, wanted))
            until(lambda: shared.has(WANTED) or helping[0].done())
        elif not claimed:
            helping[0].exception()
            claimed.append(len(list(shared.folder.glob("claim-*"))) - 2)

    helping, claimed = [], []
    with ThreadPoolExecutor(1) as pool:
        results = share(folder, "job", Scaling(3), PARTS, Progress(listen))
    np.testing.assert_equal(results, in_turn(Scaling(3), PARTS, SILENT))
    assert list(folder.iterdir()) == []
    return claimed[0]


def test_with_no_helper_nothing_is_packed_and_the_results_are_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(Scaling, "pack", None)
    np.testing.assert_equal(
        share(tmp_path, "job", Scaling(3), PARTS, SILENT), in_turn(Scaling(3), PARTS, SILENT)
    )


def test_a_helper_takes_parts_unless_it_has_another_device(tmp_path):
    assert with_a_helper(tmp_path) >= 3
    assert with_a_helper(tmp_path, "cuda") == 0


@pytest.mark.parametrize("fault", ["lost", "damaged"])
def test_a_result_that_is_lost_or_damaged_is_made_again(tmp_path, monkeypatch, fault):
    def write(shared, name, arrays):
        if not name.startswith("result"):
            sound(shared, name, arrays)
        elif fault == "damaged":
            (shared.folder / name).write_bytes(b"half")

    sound = Shared.write
    monkeypatch.setattr(Shared, "write", write)
    assert with_a_helper(tmp_path) >= 3
