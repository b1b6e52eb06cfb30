import pytest
import torch

from reasoner.config import Learning
from reasoner.reading.decode import pretrained
from reasoner.reading.decode.encoder import Encoder


def test_a_plain_bert_gives_what_transformers_gives():
    name, cpu = Learning().encoder, torch.device("cpu")
    general, plain = pretrained.with_transformers(name, cpu), pretrained.plain_bert(name, cpu)
    for encoder in (general, plain):
        encoder.tokenizer.enable_padding()
    texts = [encoder.tokenizer.encode_batch(["Who wrote Émile?", "why"]) for encoder in (general, plain)]
    assert [text.ids for text in texts[0]] == [text.ids for text in texts[1]]
    ids, mask = torch.tensor([(text.ids, text.attention_mask) for text in texts[0]]).unbind(1)
    assert torch.allclose(plain.run(ids, mask), general.run(ids, mask), atol=1e-4)
    assert len(plain.revision) == 40
    assert general.revision == plain.revision


@pytest.mark.parametrize("design", ["albert", "electra", "t5"])
def test_an_encoder_of_another_design_works_too(design, tmp_path):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    sizes = {"hidden_size": 16, "embedding_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(design, vocab_size=30_522, intermediate_size=16, d_ff=16, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(Learning().encoder, local_files_only=True).save_pretrained(tmp_path)
    encoder = Encoder(str(tmp_path), torch.device("cpu"))
    assert encoder.encode(["who wrote [topic]"])[0].states.shape[1] == 2 * encoder.width == 32


def test_a_wording_is_encoded_alike_whatever_shares_its_batch():
    encoder = Encoder(Learning().encoder, torch.device("cpu"))
    wordings = ["where was the unpronounceable author of [topic] born", "who wrote [topic]"]
    (alone,), (_, beside) = encoder.encode(wordings[1:]), encoder.encode(wordings)
    assert alone.topic == beside.topic == 3
    assert torch.allclose(alone.states, beside.states, atol=0.02)
