"""RoBERTa (Liu et al. 2019) or XLM-R (Conneau et al. 2020), which the teachers are made of.

It is in PyTorch's own layers: the `transformers` package asks for an older `tokenizers` than ours.
"""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from lexicon.resources.cache import cached
from lexicon.resources.downloads import Release, download

WIDTH, _HEADS = 768, 12
# RoBERTa keeps the first two positions for padding.
_FIRST_POSITION = 2
# PyTorch's name for each part of a layer, and the checkpoint's.
_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class Encoder(nn.Module):
    """The lowest `layers` of a checkpoint. Its embeddings stay as they are, and so do the `frozen` layers."""

    def __init__(self, source: Release, *, layers: int = 12, frozen: int = 0) -> None:
        super().__init__()
        checkpoint = load_file(_files(source) / "model.safetensors")
        self._embeddings = {
            name.removeprefix("roberta.embeddings."): value for name, value in checkpoint.items()
        }
        self.layers = nn.ModuleList(_layer(checkpoint, number) for number in range(layers))
        self.layers[:frozen].requires_grad_(False)
        self._frozen = frozen
        torch.backends.mha.set_fastpath_enabled(False)  # that path takes no bfloat16

    def forward(self, ids: Tensor, padding: Tensor | None = None) -> Tensor:
        """A vector for each token. It computes in bfloat16 where the processor can, which is much faster."""
        of = self._embeddings
        positions = of["position_embeddings.weight"][_FIRST_POSITION : _FIRST_POSITION + ids.shape[1]]
        states = of["word_embeddings.weight"][ids] + positions + of["token_type_embeddings.weight"][0]
        states = functional.layer_norm(states, [WIDTH], of["LayerNorm.weight"], of["LayerNorm.bias"])
        with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
            for number, layer in enumerate(self.layers):
                states = layer.train(self.training and number >= self._frozen)(
                    states, src_key_padding_mask=padding
                )
        return states.float()


def tokenizer_of(source: Release) -> Any:
    """The checkpoint's tokenizer."""
    return Tokenizer.from_file(_files(source) / "tokenizer.json").compile()


def learned(model: nn.Module) -> dict[str, Tensor]:
    """The parameters that are not frozen."""
    return {name: value for name, value in model.named_parameters() if value.requires_grad}


def _files(source: Release) -> Path:
    return cached(f"{source.name.rpartition('/')[2]}-{source.version[:8]}", partial(download, source))


def _layer(checkpoint: dict[str, Tensor], number: int) -> nn.Module:
    layer = nn.TransformerEncoderLayer(WIDTH, _HEADS, 4 * WIDTH, activation="gelu", batch_first=True)
    layer.dropout = nn.Identity()  # RoBERTa has none inside the feed-forward block
    layer.self_attn.dropout = 0  # with any, attention takes a slow path
    prefix, weights = f"roberta.encoder.layer.{number}", {}
    for kind in ("weight", "bias"):
        weights |= {f"{ours}.{kind}": checkpoint[f"{prefix}.{its}.{kind}"] for ours, its in _PARTS.items()}
        attention = [
            checkpoint[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")
        ]
        weights[f"self_attn.in_proj_{kind}"] = torch.cat(attention)
    layer.load_state_dict(weights)
    return layer
