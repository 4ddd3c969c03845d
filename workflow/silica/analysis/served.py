"""What a scored endpoint's lists of tokens left unseen."""

from silica.analysis.results import Results
from silica.core.phrases import counted
from silica.record.outcomes import GENERATED
from silica.record.runs import UNSEEN

PARTLY_GENERATED = "some replies had to be generated"


def unseen_note(results: Results, model: str) -> list[str]:
    """A note on the probability that a server's lists hid, if the model was scored through one."""
    outcomes = results.outcomes.filter(model=model)
    generated, unseen = (outcomes.filter(measure=name)["value"] for name in (GENERATED, UNSEEN))
    if generated.is_empty():
        return []
    entry = results.study.models[model]
    hidden = f"hid at most {max(unseen):.1%} of a distribution" if len(unseen) else "were read"
    return [
        f"The lists of {entry.top_logprobs} tokens from {model}'s server {hidden}; over "
        f"{entry.max_unseen:.1%} could have been hidden in "
        f"{counted(int(generated.sum()), 'decision')}, which were generated instead."
    ]
