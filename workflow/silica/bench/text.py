"""Print the benchmark's result in a terminal."""

from typing import Any

from rich.console import Console
from rich.table import Table

HEADINGS = (
    "Game", "Decisions", "Repeats", "Ours", "Chat", "Server", "Limit", "× chat", "× server",
    "Busy",
)  # fmt: skip


def show(result: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False)
    machine, whole = result["machine"], result["battery"]
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in HEADINGS:
        table.add_column(heading, justify="left" if heading == "Game" else "right")
    for name, row in (result["games"] | {"whole battery": whole}).items():
        rates = [*row["decisions_per_second"].values(), *row["speedup"].values()]
        counts = f"{row['decisions']:,}", f"{row['repeated']:.0%}"
        table.add_row(name, *counts, *map(_shown, rates), f"{row['busy_share']:.0%}")
    rate = _shown(result["llama_bench_tokens_per_second"])
    writing = result["writing_tokens_per_second"]
    console.print(
        f"{result['model']['gguf']} on {machine['device']} ({machine['processor']}), "
        f"{machine['threads']} threads, {machine['schedule']} schedule. Decisions a second:",
        table,
        f"We evaluate {whole['evaluated_tokens']:,} tokens, and the tree of distinct prompts and "
        f"replies holds {whole['tree_tokens']:,}.",
        f"The limit is that tree at llama-bench's {rate} "
        f"tokens a second. Our time over the limit's: {_shown(whole['times_the_limit'], 2)}.",
        f"Tokens written a second: ours {_shown(writing['ours'])}, "
        f"llama-server {_shown(writing['llama_server'])}.",
        "With all answers remembered, the slowest game plays "
        f"{min(result['remembered_decisions_per_second'].values()):,.0f} decisions a second.",
        sep="\n",
    )
    if society := result["diffusion"]:
        console.print(
            f"Diffusion, rounds {', '.join(map(str, society['rounds']))} of a "
            f"{society['played_by']}: we evaluate {society['evaluated_tokens']:,} tokens, "
            f"{society['times_the_tree']:.2f} times the tree's {society['tree_tokens']:,}, in "
            f"{society['seconds']:.0f} s, busy {society['busy_share']:.0%} of the time."
        )


def _shown(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"
