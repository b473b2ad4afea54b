"""KenLM itself, through its Python package."""

import os

import pytest


def kenlm_perplexity(arpa, text, folder):
    if os.environ.get("REQUIRE_KENLM"):
        import kenlm
    else:
        kenlm = pytest.importorskip("kenlm")
    (path := folder / "model.arpa").write_bytes(arpa.encode())
    model = kenlm.Model(str(path))
    log10s = [log10 for line in text.splitlines() for log10, *_ in model.full_scores(line)]
    return 10 ** (-sum(log10s) / len(log10s))
